// How much of each journal OpenAlex has, with the least first.
import site from "site";
import { titleColumn } from "comparison";
import { collectionColumn, coverageColumns, coverageOf, loadRows, narrowByPlace } from "journals";
import { say, t } from "text";

export default async function coverage(choices) {
  const year = choices.year(site.coverageYears);
  const rows = await loadRows(`coverage-${year}`, (data) => data, (values) => coverageOf(year, values));
  return {
    ...narrowByPlace(choices, rows, rows, () => say(t.absent.no_scielo_articles, { years: year })),
    columns: [titleColumn(t.journal), collectionColumn, ...coverageColumns],
    sort: "found-up",
  };
}
