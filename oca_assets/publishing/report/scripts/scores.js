// Scores: how they are read from the data, marked, and drawn with their intervals.

const isProvisional = (years, span) => years.some((year) => site.provisional[span].includes(year));
const provisionalReason = (span) => (span === "all_time" ? t.too_recent : t.open_window);

// Resampling one article, or equal ones, gives an interval of no width, which would claim certainty.
// The ends have four decimals.
const withInterval = (value, low, high) => (high - low > 1e-4 ? [value, low, high] : [value]);

// `figures` are MNCS and its bounds, then the top-10% share and its bounds.
function scoresOf(articles, comparable, figures, provisional) {
  return {
    articles, few: !comparable, provisional,
    mncs: withInterval(...figures.slice(0, 3)), top: withInterval(...figures.slice(3)),
  };
}

// From [articles, comparable, ...the figures of each span].
function yearScores([articles, comparable, ...spans], year, span) {
  const provisional = isProvisional([year], span) && provisionalReason(span);
  return scoresOf(articles, comparable, spans[site.spans.indexOf(span)], provisional);
}

const NO_SCORES = { articles: 0, mncs: [], top: [] };

function marked(row, text, ...more) {
  const className = ["figure", row.few && "few", row.provisional && "open"].filter(Boolean).join(" ");
  const title = [row.few && t.few, row.provisional].filter(Boolean).join("; ");
  const marks = (row.few ? "†" : "") + (row.provisional ? "○" : "");
  return element("span", { className, title }, element("b", {}, marks ? `${text} ${marks}` : text), ...more);
}

// Where the axis of some rows ends: at a multiple of the mean. Scores on few articles do not stretch it.
function axisEnd(rows, key, mean) {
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

function scoreColumn(key, name, digits, mean, isDrawn) {
  const cell = (row, rows) => {
    const [value, low, high] = row[key];
    if (value == null) return element("span", { className: "none", title: row.articles ? t.no_score : "" }, "–");
    return marked(row, format(value, digits),
      isDrawn && drawnInterval(row[key], mean, axisEnd(rows, key, mean)),
      element("small", {}, low == null ? "" : `${format(low, digits)} – ${format(high, digits)}`));
  };
  const axis = (rows) => {
    const end = axisEnd(rows, key, mean);
    const ticks = [0, end <= 8 * mean ? mean : null, end].map((tick) => element("i", {}, tick == null ? "" : format(tick)));
    return placed("axis", end, { mean }, ...ticks);
  };
  return { key, name, digits, value: (row) => row[key][0], cell, under: isDrawn && axis, isScore: true };
}

// Intervals are drawn in the table, unless a chart beside it has them.
const scoreColumns = ({ mncsName = t.mncs, isDrawn = true } = {}) => [
  numberColumn("articles", t.articles, { minor: isDrawn }),
  scoreColumn("mncs", mncsName, 2, 1, isDrawn),
  { ...scoreColumn("top", t.top, 1, 10, isDrawn), minor: isDrawn },
];
