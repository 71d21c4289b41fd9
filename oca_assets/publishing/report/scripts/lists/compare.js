// Up to six journals or other entities over the years, on shared axes.
import site from "site";
import { scoreCharts, seriesChart, seriesSign } from "charts";
import { link } from "choices";
import { compareBox, compared, MOST_COMPARED } from "comparison";
import { loadPage } from "data";
import { blankYear, diamondColumns, entityYear, openColumn, withFigures } from "entities";
import { journalYears } from "journals";
import { entityName } from "names";
import { everyYear, noScores, scoreColumns } from "scores";
import { sideBySide, tableBlock, yearColumn } from "table";
import { element, notice, say, t, yearRanges } from "text";

// A journal that has no page of its own can still be a rival.
async function loadSubject(path) {
  const own = await loadPage(path);
  const data = own ?? (path.startsWith("journals/") ? await loadPage(path.replace("journals", "rivals")) : null);
  return { path, data, hasPage: Boolean(own) };
}

function seriesOf({ data, ...subject }, { span, level, counting }) {
  if (!data.entity) return { ...subject, title: data.title, basis: t.levels[level], rows: everyYear(journalYears(data, level, span), noScores()) };
  const own = data.countings.includes(counting) ? counting : "full";
  const rows = everyYear(data.years.map((year) => entityYear(year, own, span)), blankYear(data.entity));
  const kind = t.kind_of[data.entity.kind];
  const title = entityName(data.entity) + (kind && data.entity.kind !== "collection" ? ` (${kind})` : "");
  return { ...subject, title, basis: `${t.levels.subfield}, ${t.countings[own]}`, rows };
}

function drawn(series) {
  const bases = new Set(series.map(({ basis }) => basis));
  const nameOf = ({ title, basis }) => (bases.size > 1 ? `${title} [${basis}]` : title);
  const charted = series.map((each) => ({ ...each, title: nameOf(each) }));
  const rows = charted.flatMap(({ title, rows: own }) => own.map((row) => ({ ...row, group: title })));
  const open = (row) => ({ values: [row.open], ...openColumn.marks(row) });
  return [
    element("p", { className: "series" }, series.map((each, n) => element("span", {},
      compareBox(each.path, each.title), seriesSign(n), each.hasPage ? link(each.path, nameOf(each)) : nameOf(each)))),
    notice(bases.size > 1 && t.mixed_bases),
    scoreCharts(charted),
    series.every((each) => each.rows.some((row) => row.open != null)) && sideBySide("", seriesChart("open-chart", t.open_share, charted, open, { most: 100 })),
    ...tableBlock("comparison", t.impact_by_year, [yearColumn, ...scoreColumns(), ...withFigures([openColumn, ...diamondColumns], rows)], rows),
  ];
}

export default async function compare(choices) {
  const subjects = await Promise.all(compared().slice(0, MOST_COMPARED).map(loadSubject));
  const found = subjects.filter(({ data }) => data);
  const chosen = {
    span: choices.span(),
    level: found.some(({ data }) => !data.entity) && choices.level(site.levels),
    counting: found.some(({ data }) => data.countings?.length > 1) && choices.counting(["fractional", "full"]),
  };
  const lacking = compared().filter((path) => !found.some((each) => each.path === path));
  // They would otherwise go on taking up some of the six places.
  if (lacking.length) choices.made.set("compare", { options: [], value: found.map(({ path }) => path).join(",") });
  return {
    level: !chosen.level && found.length > 0 && t.levels.subfield,
    notice: lacking.length > 0 && say(t.not_compared, { names: lacking.join(", "), most: MOST_COMPARED }),
    absence: ({ years }) => (years.length ? say(t.absent.other_years, { years: yearRanges(years) }) : t.no_figures),
    below: () => (found.length ? drawn(found.map((each) => seriesOf(each, chosen)))
      : element("p", {}, say(t.how_to_compare, { most: MOST_COMPARED }))),
  };
}
