// Several years pooled, with each journal's rank and quartile in its categories.
import site from "site";
import { titleColumn } from "comparison";
import {
  collectionColumn, loadRows, narrowByCategory, narrowByPlace, periodName, retractedColumns, standingColumns, standingOf, withoutScores,
} from "journals";
import { isProvisional, provisionalReason, scoreColumns } from "scores";
import { textColumn } from "table";
import { t, yearRanges } from "text";

export default async function quartiles(choices) {
  const period = choices.pick("period", Object.keys(site.periods).map((each) => [each, periodName(each)]));
  const span = choices.span(site.spansByPeriod[period]);
  const level = choices.level(site.levelsByPeriod[period]);
  const [nameOf, category] = await narrowByCategory(choices, level);
  const all = await loadRows(`quartiles-${period}-${level}-${span}`, (data) => data, (id, standing) => (
    { ...standingOf(standing, period, level, span), id, category: nameOf(id) }));
  const rows = category ? all.filter((row) => row.id === category) : all;
  const years = site.periods[period].filter((year) => isProvisional([year], span));
  return {
    ...narrowByPlace(choices, all, rows, withoutScores(site.periods[period])),
    columns: [
      titleColumn(t.journal), category ? collectionColumn : textColumn("category", t.levels[level], { minor: true }),
      ...standingColumns, ...retractedColumns(rows), ...scoreColumns(),
    ],
    sort: "mncs-down",
    notice: years.length > 0 && `${yearRanges(years)}: ${provisionalReason(span)}. ${t.provisional_notice}`,
    terms: [[t.period, t.period_term]],
  };
}
