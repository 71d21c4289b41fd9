// The page of a country, an organisation, a collection or a language. See entity_pages.sql for its data.
import site from "site";
import { chart, css } from "charts";
import { link } from "choices";
import { titleColumn } from "comparison";
import { blankYear, diamondColumns, entityYear, inScieloColumn, internationalColumn, openColumn, outputsColumn, withFigures } from "entities";
import { countryName, entityName, shortId } from "names";
import { compareLine, facts, impactPart, onScreenOnly } from "pages/parts";
import { everyYear } from "scores";
import { numberColumn, section, shareColumn, sideBySide, tableBlock, textColumn, unfinished, yearColumn } from "table";
import { element, format, notice, say, t } from "text";

const CLASS_COLOURS = ["#d99a1b", "#e8c878", "#a9683c", "#2f8f6b", "#d5d9de"];

function factsOf({ kind, id, ror, country, countryPath }, roles) {
  const place = country && (countryPath ? link(countryPath, countryName(country)) : countryName(country));
  const ids = site.entityLists.scielo?.kinds.includes(kind) ? [] : new Set([id, ror].filter(Boolean));
  return [
    facts([t.kind_of[kind], place, ...[...ids].map((each) => (each.includes("//ror.") ? "ROR " : each.includes("//openalex.") ? "OpenAlex " : "") + shortId(each))]),
    ...roles.map((role) => element("p", { className: "facts role" }, link(role.path, say(t.roles[role.kind], { count: format(role.total) })))),
  ];
}

// A bar of few outputs, or of a year that is not over, is pale. Every bar has its count above it.
function accessChart(years) {
  const isUnsure = (row) => row.outputs < site.minimum || unfinished(row.year);
  const trace = (key, name, more) => ({ name, showlegend: true, x: years.map((row) => row.year), y: years.map((row) => row[key]), ...more });
  const opacity = years.map((row) => (isUnsure(row) ? 0.35 : 1));
  const traces = site.classes.flatMap((name, n) => [
    { name: t.classes[name], showlegend: true, type: "bar", x: [null], y: [null], marker: { color: CLASS_COLOURS[n] } },
    trace(name, "", { showlegend: false, type: "bar", width: 0.8, marker: { color: CLASS_COLOURS[n], opacity } }),
  ]);
  const marker = { symbol: "diamond", size: 10, color: "#fff", line: { width: 1.5, color: css("--ink") } };
  // Diamond is a part of the first class. Its mark has a line up to what it may be, given the unknown fees.
  const mayBe = { symmetric: false, array: years.map((row) => row.diamond_unknown ?? 0), arrayminus: years.map(() => 0), color: css("--ink"), thickness: 1, width: 3 };
  if (years.some((row) => row.diamond != null)) traces.push(trace("diamond", t.diamond, { mode: "markers", cliponaxis: false, marker, error_y: mayBe }));
  return chart("access-chart", t.access_caption, traces, {
    barmode: "stack",
    showlegend: true,
    legend: { orientation: "h", traceorder: "normal", yanchor: "bottom", y: 1.02, bgcolor: "rgba(0,0,0,0)" },
    yaxis: { range: [0, 115], dtick: 25, ticksuffix: "%" },
    annotations: years.map((row) => ({ x: row.year, y: 100, yanchor: "bottom", showarrow: false, text: format(row.outputs) })),
  }, { key: [years.some(isUnsure) && t.key_pale, years.some((row) => row.diamond_unknown) && t.key_diamond].filter(Boolean).join(" ") });
}

function accessPart(years, { inScielo }, blank) {
  const all = [...years, ...Object.keys(inScielo).map(Number).filter((year) => !years.some((row) => row.year === year)).map((year) => ({ year, ...blank }))];
  const rows = everyYear(all.sort((a, b) => a.year - b.year), blank).map((row) => ({ ...row, in_scielo: inScielo[row.year] }));
  const classes = site.classes.map((name) => shareColumn(name, `${t.classes[name]} %`, "outputs", { meaning: t.class_terms[name] }));
  classes.splice(1, 0, ...diamondColumns);
  const columns = withFigures([yearColumn, outputsColumn, inScieloColumn, { ...openColumn, minor: false }, ...classes, internationalColumn], rows);
  return section(t.access_over_time, accessChart(years), tableBlock("access", t.access_over_time, columns, rows));
}

function feesPart(years) {
  const column = (key, minor) => numberColumn(key, t.fee_columns[key], { minor, meaning: t.fee_terms[key] });
  const money = (key, minor) => ({ ...column(key, minor), marks: (row) => ({ provisional: unfinished(row.year) }) });
  const columns = withFigures([
    yearColumn, money("apc_usd", false), column("apc_outputs_count", false), column("fee_unknown_count", true),
    money("corresponding_apc_usd", true), column("corresponding_apc_outputs_count", true),
  ], years);
  return columns.length > 1 && section(t.fees, tableBlock("fees", t.fees, columns, years));
}

function goalsPart(goals) {
  const rows = goals.map((goal) => ({ ...goal, title: entityName({ ...goal, kind: "sdg" }) }));
  const columns = [textColumn("title", t.goal, { meaning: t.goal_term }), numberColumn("outputs", t.outputs), { ...openColumn, meaning: null }];
  return section(t.goals_heading, tableBlock("goals", t.goals_heading, columns, rows, { most: 6 }));
}

function partnersPart(id, heading, partners, roles) {
  const tables = roles.filter((role) => partners[role]).map((role) => {
    const rows = partners[role].main.map((row) => ({ ...row, title: entityName(row) }));
    const columns = [titleColumn(t.partner_roles[role]), numberColumn("outputs", t.outputs)];
    return element("div", {}, tableBlock(`partners-${role}`, t.partner_roles[role], columns, rows, { total: partners[role].total }));
  });
  return tables.length > 0 && Object.assign(section(heading, sideBySide("", ...tables)), { id });
}

export default function entity(data, choices, path) {
  const span = choices.span();
  const counting = choices.counting(data.countings);
  const title = entityName(data.entity);
  const blank = blankYear(data.entity);
  const [outputs, articles] = [data.years.map((row) => row.outputs), Object.values(data.entity.inScielo)].map((counts) => counts.reduce((a, b) => a + b, 0));
  const lacks = articles > outputs && say(t.collection_lacks, { outputs: format(outputs), articles: format(articles) });
  const note = (data.countings.length > 1 || data.entity.kind === "institution") && t.counting_notes[counting];
  return {
    title,
    heading: () => [...factsOf(data.entity, data.roles), compareLine(path, title)],
    body: () => [
      notice(lacks, "lacks"),
      accessPart(data.years, data.entity, blank),
      impactPart(everyYear(data.years.map((own) => entityYear(own, counting, span)), blank), "subfield", span, [],
        element("div", {}, note && element("p", { id: "counting-note", className: "terms" }, note), goalsPart(data.goals))),
      partnersPart("partners", t.partners, data.partners, ["country", "foreign_institution", "institution", "funder"]),
      onScreenOnly(partnersPart("venues", t.where_published, data.partners, ["journal", "publisher"]), feesPart(data.years)),
    ],
  };
}
