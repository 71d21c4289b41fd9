// What the lists and an entity's own page both show of it. See entity_pages.sql for the data.
import { countryName } from "names";
import { noScores, yearScores } from "scores";
import { numberColumn, shareColumn, textColumn, unfinished } from "table";
import { t } from "text";

export const entityYear = (own, counting, span) => ({ ...own, ...yearScores(own[counting], own.year, span) });
// SciELO and the rest are told apart only in the years in which SciELO has outputs.
export const blankYear = ({ kind }) => noScores(kind === "scielo" ? null : 0);

export const countryColumn = textColumn("country", t.country, { minor: true, value: (row) => countryName(row.country) });
export const outputsColumn = numberColumn("outputs", t.outputs, {
  meaning: t.outputs_term, marks: (row) => ({ provisional: unfinished(row.year) }),
});
export const inScieloColumn = numberColumn("in_scielo", t.in_scielo, { minor: true, meaning: t.in_scielo_term });
export const openColumn = shareColumn("open", t.open_share, "outputs", { meaning: t.open_term });
export const diamondColumns = [
  shareColumn("diamond", t.diamond_share, "outputs", { meaning: t.diamond_term }),
  shareColumn("diamond_unknown", t.diamond_unknown, "outputs", { meaning: t.diamond_unknown_term }),
];
export const internationalColumn = shareColumn("international", t.international_share, "with_country", { meaning: t.international_term });

// Results from before a figure was computed lack it.
export const withFigures = (columns, rows) => columns.filter((column) => column.isScore || rows.some((row) => column.value(row) != null));
