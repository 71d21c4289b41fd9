// SciELO against the rest, its collections, and its languages.
import site from "site";
import { scoreCharts, seriesSign } from "charts";
import { spanName } from "choices";
import { load, loadPage } from "data";
import { entityYear } from "entities";
import entities from "lists/entities";
import { entityName } from "names";
import { scoreColumn, withInterval } from "scores";
import { numberColumn, section, tableBlock, textColumn } from "table";
import { element, joined, named, notice, t, yearRanges } from "text";

// In the order of `_write_languages` in entities.py.
function languagesPart({ years, rows }, span) {
  const own = rows.map(([comparison, journals, isComparable, withCount, withoutCount, ...spans]) => {
    const { inKind, others, ...difference } = named(["inKind", "others", "value", "low", "high"], spans[site.spans.indexOf(span)]);
    return {
      name: t.comparisons[comparison], journals, withCount, withoutCount, inKind, others, few: !isComparable,
      difference: withInterval(...Object.values(difference)),
    };
  });
  const count = (key) => numberColumn(key, t.language_columns[key], { minor: true });
  const mncs = (key) => ({ ...count(key), digits: 2 });
  const columns = [
    textColumn("name", t.articles), count("journals"), count("withCount"), count("withoutCount"), mncs("inKind"), mncs("others"),
    scoreColumn("difference", t.language_columns.difference, { mean: 0, fewMeans: t.few_journals, meaning: t.difference_term }),
  ];
  const title = joined(t.languages_compared, yearRanges(years), spanName(span));
  return own.length > 0 && section(title, notice(t.no_cause), tableBlock("languages", title, columns, own));
}

export default async function scielo(choices, view) {
  const list = await entities(choices, view);
  const { kinds } = site.entityLists[view];
  for (const row of list.rows) Object.assign(row, { group: t.kinds[row.kind], groupPlace: kinds.indexOf(row.kind) });
  const [languages, ...sides] = await Promise.all([load("languages-compared"), loadPage("scielo/scielo"), loadPage("scielo/other")]);
  const series = sides.filter(Boolean).map(({ entity, years }) => (
    { title: entityName(entity), rows: years.map((own) => entityYear(own, "full", list.span)) }));
  return {
    ...list,
    below: () => [
      section(t.kinds.scielo, element("p", { className: "series" }, series.map(({ title }, n) => element("span", {}, seriesSign(n), title))), scoreCharts(series)),
      languagesPart(languages, list.span),
    ],
  };
}
