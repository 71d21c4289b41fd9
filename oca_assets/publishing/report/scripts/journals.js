// What the lists and a journal's own page both show of it, read and named in one place.
import site from "site";
import { asked } from "choices";
import { load } from "data";
import { categoryName, collectionLabel, collectionName, collectionsIn, countryCode, countryName } from "names";
import { isProvisional, provisionalReason, scoresOf, yearScores } from "scores";
import { numberColumn, shareColumn, textColumn } from "table";
import { element, format, named, say, t, yearRanges } from "text";

// A list's data starts each row with the journal's position, collections and country.
export async function loadRows(name, rowsOf, read) {
  const [journals, data] = await Promise.all([load("journals"), load(name)]);
  return rowsOf(data).map(([position, collections, country, ...values]) => Object.assign(read(...values), {
    position, path: `journals/${journals[position][0]}`, title: journals[position][1],
    collections: collectionsIn(collections), country: country ?? "",
  }));
}

export async function narrowByCategory(choices, level) {
  const names = await load(`categories-${level}`);
  const nameOf = (id) => categoryName(level, names[id] ?? id);
  return [nameOf, choices.narrow("category", Object.keys(names), nameOf)];
}

// The rows that the chosen collection and country leave, and the reason for any other journal.
// `all` are the rows before any choice of a category.
export function narrowByPlace(choices, all, rows, otherwise) {
  const collection = choices.narrow("collection", all.flatMap((row) => row.collections), collectionLabel);
  const country = choices.narrow("country", all.map((row) => row.country), countryName, countryCode(asked("country")));
  const absence = (journal) => {
    const has = (row) => row.position === journal.position;
    if (rows.some(has)) return t.absent.other_place;
    return all.some(has) ? t.absent.other_category : otherwise(journal);
  };
  return { rows: rows.filter((row) => (!collection || row.collections.includes(collection)) && (!country || row.country === country)), absence };
}

export const withoutScores = (years) => (journal) => {
  if (journal.leftOut) return t.absent[journal.leftOut];
  const partial = journal.partialYears.filter((year) => years.includes(year));
  if (partial.length) return say(t.absent.partial, { years: yearRanges(partial) });
  const isIn = (own) => own.some((year) => years.includes(year));
  const reason = isIn(journal.years) ? "no_category" : isIn(journal.scieloYears) ? "unmatched" : "no_articles";
  const elsewhere = journal.years.length ? ` ${say(t.absent.other_years, { years: yearRanges(journal.years) })}` : "";
  return say(t.absent[reason], { years: yearRanges(years) }) + elsewhere;
};

export const collectionColumn = textColumn("collection", t.collection, {
  minor: true, value: (row) => row.collections.map(collectionName).join(", "),
});

// In the order of `journal_access` in rankings.py.
export const accessOf = (values) => named(["outputs", "open", "diamond", "diamond_unknown"], values ?? []);

// From the data of its page.
export const journalYears = (data, level, span) => (data.scores[level] ?? []).map(([year, ...scores]) => (
  { ...yearScores(scores, year, span), ...accessOf(data.access?.[year]) }));

// In the order of coverage.sql.
export const coverageOf = (year, values) => ({ year, ...named(["articles", "matched", "found", ...site.reasons], values) });
export const coverageColumns = [
  numberColumn("articles", t.articles),
  numberColumn("matched", t.matched, { minor: true }),
  shareColumn("found", t.found, "articles", { minor: false, fewMeans: t.few }),
  ...site.reasons.map((reason) => numberColumn(reason, t.reasons[reason], { minor: true })),
].map((column) => ({ ...column, meaning: t.coverage_terms[column.key] }));

// In the order of indicators.sql.
export function indicatorsOf(year, [isComplete, ...values]) {
  const row = named(["citable_outputs_2y", ...Object.keys(site.indicators)], values);
  return { ...row, year, few: row.citable_outputs_2y < site.minimum, provisional: !isComplete && t.open_year };
}
export const indicatorColumns = [
  numberColumn("citable_outputs_2y", t.indicators.citable_outputs_2y, { minor: true }),
  ...Object.entries(site.indicators).map(([key, digits], n) => numberColumn(key, t.indicators[key], {
    // A year that is not over is marked once in a row.
    digits, minor: n > 0, marks: ({ few, provisional }) => ({ few, provisional: n === 0 && provisional }),
  })),
].map((column) => ({ ...column, meaning: t.indicator_terms[column.key] }));

export const retractedFate = site.excludesRetracted ? t.retracted_left_out : t.retracted_counted;
export const retractedColumns = (rows) => (rows.some((row) => row.retracted) ? [numberColumn("retracted", t.retracted, {
  minor: true, value: (row) => row.retracted ?? 0, meaning: `${t.retracted_term} ${retractedFate}`,
})] : []);

// In the order of standings.sql.
export function standingOf([articles, comparable, figures, ...place], period, level, span) {
  const provisional = isProvisional(site.periods[period], span) && provisionalReason(span);
  const own = named(["rank", "rivals", "quartile", "best", "worst", "retracted", "share", "isMain", "cautions", "before"], place);
  const share = own.share != null && say(own.isMain ? t.notes.share_largest : t.notes.share, { share: format(own.share), level: t.levels[level].toLowerCase() });
  const cautions = [own.rank && !own.quartile && t.notes.no_quartile, share, own.cautions].filter(Boolean).join(" ");
  return { ...scoresOf(articles, comparable, figures, provisional), ...own, cautions };
}

// Such as "Q1, could be Q2", over a scale of four on which the interval's quartiles are shaded.
function quartileCell({ quartile, best, worst, provisional }) {
  if (quartile == null) return "–";
  const others = [1, 2, 3, 4].filter((n) => n >= best && n <= worst && n !== quartile).map((n) => `Q${n}`);
  const could = new Intl.ListFormat(site.language, { type: "disjunction" }).format(others);
  const shade = (n) => (n === quartile ? "own" : n >= best && n <= worst ? "possible" : "");
  return element("span", { className: "quartile" },
    element("span", { className: "scale", ariaHidden: true }, [1, 2, 3, 4].map((n) => element("i", { className: shade(n) }))),
    element("span", {}, element("b", {}, `Q${quartile}`), could && `, ${say(t.could_be, { could })}`, provisional && " ○"));
}

export const rankText = (rank, rivals) => (rank ? say(t.rank_of, { rank: format(rank), count: format(rivals) }) : "–");
const cautionsColumn = textColumn("cautions", t.cautions, { minor: true });

export const standingColumns = !site.hasRanks ? [cautionsColumn] : [
  textColumn("quartile", t.quartile, {
    cell: (row) => [quartileCell(row), row.cautions && element("small", { className: "cautions" }, row.cautions)],
    compare: (a, b) => a - b,
    fields: [...[["quartile", t.quartile], ["best", t.best_quartile], ["worst", t.worst_quartile]].map(([key, name]) => [name, (row) => row[key]]),
      [t.cautions, cautionsColumn.value]],
    meaning: t.quartile_term,
  }),
  numberColumn("rank", t.rank, {
    minor: true, isBestFirst: true, cell: (row) => rankText(row.rank, row.rivals), meaning: t.rank_term,
    fields: [[t.rank, (row) => row.rank], [t.ranked, (row) => row.rivals]],
  }),
];

export const periodName = (period) => yearRanges(site.periods[period]);
