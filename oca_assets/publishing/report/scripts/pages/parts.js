// What the pages of journals and of other entities share.
import { scoreCharts } from "charts";
import { link, spanName } from "choices";
import { compareBox, compared } from "comparison";
import { scoreColumns } from "scores";
import { section, sideBySide, tableBlock, yearColumn } from "table";
import { element, joined, t } from "text";

export const facts = (parts) => element("p", { id: "facts", className: "facts" },
  parts.filter(Boolean).flatMap((part, n) => (n ? [" · ", part] : [part])));

export const compareLine = (path, title) => element("p", { className: "compare-line" },
  element("label", {}, compareBox(path, title), t.compare),
  compared().length > 0 && link("index", `${t.see_comparison} (${compared().length})`, { view: "compare" }));

// A score means nothing without its level and its span, so every heading over scores names them.
export const withBasis = (heading, level, span) => [
  `${heading} `, element("span", { className: "basis" }, joined(t.levels[level], spanName(span)))];

export const impactPart = (rows, level, span, moreColumns, beside) => section(
  withBasis(t.impact_by_year, level, span),
  scoreCharts([{ rows }]),
  sideBySide("uneven",
    element("div", {}, tableBlock("scores", t.impact_by_year, [yearColumn, ...scoreColumns({ isDrawn: false }), ...moreColumns], rows)),
    beside),
);

// A page prints on one sheet, which has no room for these parts and says so.
export function onScreenOnly(...parts) {
  const present = parts.filter(Boolean);
  const headings = present.map((part) => part.querySelector("h2").textContent).join("; ");
  return present.length > 0 && [
    element("div", { className: "screen-only" }, present),
    element("p", { id: "on-screen", className: "terms" }, `${t.on_screen}: ${headings}.`),
  ];
}
