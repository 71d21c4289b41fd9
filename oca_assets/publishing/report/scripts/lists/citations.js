// The journals' citation indicators in one citing year.
import site from "site";
import { titleColumn } from "comparison";
import { indicatorColumns, indicatorsOf, loadRows, narrowByPlace } from "journals";
import { say, t } from "text";

export default async function citations(choices) {
  const year = choices.year(site.citingYears, site.whoCitesYears.at(-1), t.citing_year);
  const rows = await loadRows(`citations-${year}`, (data) => data, (values) => indicatorsOf(year, values));
  const otherwise = ({ leftOut }) => say(t.absent[leftOut ?? "no_citable"], { years: `${year - 5}–${year}` });
  return {
    ...narrowByPlace(choices, rows, rows, otherwise),
    columns: [titleColumn(t.journal), ...indicatorColumns],
    sort: "impact_2y-down",
    notice: rows[0]?.provisional && `${t.open_year}. ${t.provisional_notice}`,
    terms: [[t.citing_year, t.citing_year_term]],
  };
}
