// The lists of countries, institutions, funders and publishers. An entity keeps its row in a year
// without outputs, so that a search finds it.
import site from "site";
import { asked } from "choices";
import { titleColumn } from "comparison";
import { load } from "data";
import {
  blankYear, countryColumn, diamondColumns, entityYear, inScieloColumn, internationalColumn, openColumn, outputsColumn, withFigures,
} from "entities";
import { countryCode, countryName, entityName } from "names";
import { isProvisional, provisionalReason, scoreColumns } from "scores";
import { unfinished } from "table";
import { format, say, t } from "text";

export default async function entities(choices, view) {
  const { years, countings, isCut } = site.entityLists[view];
  const year = choices.year(years);
  const span = choices.span();
  const counting = countings.length > 1 ? choices.counting(countings) : countings[0];
  const [known, figures] = await Promise.all([load(view), load(`${view}-${year}`)]);
  const all = known.map((entity) => ({
    ...(figures[entity.path] ? entityYear(figures[entity.path], counting, span) : { year, ...blankYear(entity) }),
    in_scielo: entity.inScielo[year], kind: entity.kind, path: entity.path, title: entityName(entity), country: entity.country ?? "",
  }));
  const hasCountries = all.some((row) => row.country);
  const country = hasCountries && choices.narrow("country", all.map((row) => row.country), countryName, countryCode(asked("country")));
  return {
    rows: all.filter((row) => !country || row.country === country),
    columns: withFigures([
      titleColumn(t.name), ...(hasCountries ? [countryColumn] : []), { ...outputsColumn, minor: true }, inScieloColumn,
      openColumn, ...diamondColumns, internationalColumn, ...scoreColumns(),
    ], all),
    span,
    sort: "outputs-down",
    level: t.levels.subfield,
    notice: [
      unfinished(year) && `${unfinished(year)}.`, isProvisional([year], span) && `${provisionalReason(span)}. ${t.provisional_notice}`,
    ].filter(Boolean).join(" "),
    terms: [
      view in t.list_terms ? [t[view], t.list_terms[view]] : t.counting_notes[counting].split(": "),
      ...(isCut ? [[t[view], say(t.largest_term, { count: format(all.length) })]] : []),
    ],
  };
}
