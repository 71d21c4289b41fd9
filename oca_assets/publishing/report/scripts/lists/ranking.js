// One year's journals by MNCS, overall or within a category. See ranking.sql for its data.
import site from "site";
import { titleColumn } from "comparison";
import { load } from "data";
import { countryColumn, diamondColumns, withFigures } from "entities";
import { accessOf, collectionColumn, loadRows, narrowByCategory, narrowByPlace, retractedColumns, withoutScores } from "journals";
import { isProvisional, provisionalReason, scoreColumns, yearScores } from "scores";
import { t } from "text";

export default async function ranking(choices) {
  const year = choices.year(Object.keys(site.levelsByYear));
  const span = choices.span();
  const level = choices.level(site.levelsByYear[year]);
  const name = `${level}-${year}`;
  const [[, category], all] = await Promise.all([
    narrowByCategory(choices, level),
    loadRows(name, (data) => data.rows, (access, retracted, ...scores) => ({ ...yearScores(scores, year, span), ...accessOf(access), retracted })),
  ]);
  let rows = all;
  if (category) {
    const { files } = await load(name);
    const own = Object.hasOwn(files, category) ? (await load(`${name}-${files[category]}`))[category] : [];
    const whole = new Map(all.map((row) => [row.position, row]));
    rows = own.map(([position, ...scores]) => ({ ...whole.get(position), ...yearScores(scores, year, span) }));
  }
  return {
    ...narrowByPlace(choices, all, rows, withoutScores([year])),
    columns: [
      titleColumn(t.journal), collectionColumn, countryColumn, ...withFigures(diamondColumns, all), ...retractedColumns(rows),
      ...scoreColumns({ mncs: category ? { name: t.impact, meaning: t.impact_term } : {} }),
    ],
    sort: "mncs-down",
    isRanked: site.hasRanks,
    notice: isProvisional([year], span) && `${provisionalReason(span)}. ${t.unranked_notice}`,
  };
}
