// Scores: how they are read from the data, marked, and drawn with their intervals.
import site from "site";
import { marked, numberColumn } from "table";
import { element, format, say, t, yearsFrom } from "text";

export const isProvisional = (years, span) => years.some((year) => site.provisional[span].includes(year));
export const provisionalReason = (span) => (span === "all_time" ? t.too_recent : t.open_window);

// Resampling one article, or equal ones, gives an interval of no width, which would claim certainty.
// The ends have four decimals.
export const withInterval = (value, low, high) => (high - low > 1e-4 ? [value, low, high] : [value]);

// `figures` are MNCS and its bounds, then the top-10% share and its bounds.
export function scoresOf(articles, comparable, figures, provisional) {
  return {
    articles, few: !comparable, provisional,
    mncs: withInterval(...figures.slice(0, 3)), top: withInterval(...figures.slice(3)),
  };
}

// From [articles, comparable, ...the figures of each span].
export function yearScores([articles, comparable, ...spans], year, span) {
  const provisional = isProvisional([year], span) && provisionalReason(span);
  return { year, ...scoresOf(articles, comparable, spans[site.spans.indexOf(span)], provisional) };
}

// `count` is 0 where a year has no works, and null where they were not counted.
export const noScores = (count = 0) => ({ articles: count, outputs: count, mncs: [], top: [] });

// A year between the first and the last that has no row gets `blank`.
export function everyYear(rows, blank = noScores()) {
  if (!rows.length) return rows;
  return yearsFrom(rows[0].year, rows.at(-1).year).filter((year) => site.years.includes(year))
    .map((year) => rows.find((row) => row.year === year) ?? { year, ...blank });
}

// Where the axis of some rows ends: at a multiple of the mean. Scores on few articles do not stretch it.
export function axisEnd(rows, key, mean) {
  const sound = rows.filter((row) => !row.few && row[key][0] != null);
  const ends = (sound.length ? sound : rows).map((row) => row[key].at(-1) ?? 0);
  return mean * Math.max(2, Math.ceil(Math.max(...ends) / mean));
}

function placed(className, end, values, ...children) {
  const node = element("span", { className, ariaHidden: true }, ...children);
  for (const [name, value] of Object.entries(values)) {
    node.style.setProperty(`--${name}`, `${Math.min(100, (100 * value) / end)}%`);
  }
  return node;
}

function drawnInterval([value, low = value, high = value], mean, end) {
  return placed(`interval${high > end ? " cut" : ""}`, end, { value, low, high, mean },
    element("i", { className: "range" }), value <= end && element("i", { className: "estimate" }));
}

export function scoreColumn(key, name, { digits = 2, mean = 1, isDrawn = false, ...more } = {}) {
  const shown = (value) => format(value, digits, [mean]);
  const cell = (row, rows) => {
    const [value, low, high] = row[key];
    if (value == null) return element("span", { className: "none", title: row.articles ? t.no_score : "" }, "–");
    return marked(row, shown(value), [
      isDrawn && drawnInterval(row[key], mean, axisEnd(rows, key, mean)),
      element("small", {}, low != null && `${shown(low)} ${low < 0 ? t.to : "–"} ${shown(high)}`),
    ], more.fewMeans);
  };
  const axis = (rows) => {
    const end = axisEnd(rows, key, mean);
    const ticks = [0, end <= 8 * mean ? mean : null, end].map((tick) => element("i", {}, tick != null && format(tick)));
    return placed("axis", end, { mean }, ...ticks);
  };
  const fields = [name, say(t.lower_end, { name }), say(t.upper_end, { name })].map((each, n) => [each, (row) => row[key][n]]);
  return { key, name, value: (row) => row[key][0], cell, fields, marks: (row) => row, under: isDrawn && axis, isScore: true, ...more };
}

// Intervals are drawn in the table, unless a chart beside it has them.
export const scoreColumns = ({ isDrawn = true, mncs = {} } = {}) => [
  numberColumn("articles", t.articles, { minor: isDrawn }),
  scoreColumn("mncs", mncs.name ?? t.mncs, { isDrawn, meaning: mncs.meaning ?? t.mncs_term }),
  scoreColumn("top", t.top, { digits: 1, mean: 10, isDrawn, minor: isDrawn, meaning: t.top_term }),
];
