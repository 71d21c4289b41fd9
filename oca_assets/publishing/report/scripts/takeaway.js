// Tables and charts that leave the page: as CSV, through the clipboard, or as an image.
import site from "site";
import { element, joined, plain, t } from "text";

// Where numbers have a decimal comma, a spreadsheet expects semicolons between the cells.
const DECIMAL = (1.5).toLocaleString(site.language)[1];
const DELIMITER = DECIMAL === "," ? ";" : ",";

let subject = "";
// What the page is about and what was chosen, which every file then says.
export const describePage = (text) => { subject = text; };
export const provenance = (title) => [joined(subject, title), site.citation, site.basis];

function cellText(value) {
  if (typeof value === "number") return value.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 6 }).replace(".", DECIMAL);
  // A spreadsheet would run such text as a formula; after an apostrophe it stays text.
  return String(value ?? "").replace(/\s+/g, " ").trim().replace(/^[=+@-]/, "'$&");
}
const quoted = (text) => (/[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

// A column is one cell in a file, unless it has `fields`. Its marks become words in a last one.
export function fieldsOf(columns, rows) {
  const notes = (row) => [...new Set(columns.flatMap((column) => {
    const { few, provisional } = (column.value(row) != null && column.marks?.(row)) || {};
    return [few && `† ${column.fewMeans ?? t.few}`, provisional && `○ ${provisional}`];
  }))].filter(Boolean).join("; ");
  return [
    ...(rows.some((row) => row.group) ? [[t.kind, (row) => row.group]] : []),
    ...columns.flatMap((column) => column.fields ?? [[column.name, column.value]]),
    ...(rows.some(notes) ? [[t.marks, notes]] : []),
  ];
}

export const asLine = (values) => values.map(cellText).map((text) => (text.startsWith('"') ? quoted(text) : text)).join("\t");

export function save(title, ending, href) {
  const words = plain(joined(subject, title).replaceAll("–", " ")).trim().split(/\s+/).join("-").slice(0, 90);
  element("a", { href, download: `${words}-${site.resultsId}.${ending}` }).click();
}

export const saveButton = (label, title, onclick) => element("button", {
  type: "button", className: "save", ariaLabel: `${label}: ${title}`, onclick,
}, label);

export const csvButton = (title, columns, rows) => saveButton(t.download_csv, title, () => {
  const fields = fieldsOf(columns, rows);
  const text = (value) => (typeof value === "number" ? cellText(value) : quoted(cellText(value)));
  const about = provenance(title);
  const lines = [
    [...fields.map(([name]) => name), t.choices, t.edition, t.reference_heading],
    ...rows.map((row) => [...fields.map(([, value]) => value(row)), ...about]),
  ].map((values) => `${values.map(text).join(DELIMITER)}\r\n`);
  // Without a byte order mark, Excel would not take it for UTF-8.
  save(title, "csv", URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" })));
});

function copiedText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.dataset?.line != null) return `${node.dataset.line}\n`;
  if (node.matches?.("[hidden], tr, script, noscript, button, select, .chart")) return "";
  return [...node.childNodes].map(copiedText).join("") + (node.matches?.("p, h1, h2, dd, figcaption, header") ? "\n" : "");
}

// A cell lays its figure out in several boxes, which the browser would copy as a line each.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (!selection.rangeCount) return;
  const range = selection.getRangeAt(0).cloneRange();
  const last = selection.getRangeAt(selection.rangeCount - 1); // Firefox has one for each cell
  range.setEnd(last.endContainer, last.endOffset);
  const row = range.commonAncestorContainer.matches?.("tr") && range.commonAncestorContainer;
  const part = row || range.cloneContents();
  if (!row && !part.querySelector("tr")) return;
  event.clipboardData.setData("text/plain", copiedText(part));
  event.preventDefault();
});
