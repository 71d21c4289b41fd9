// What every page shares. Values from the data are only ever added as text nodes.
"use strict";

const t = site.words;
const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null));
  return node;
}

const formats = [0, 1, 2].map((digits) => new Intl.NumberFormat(
  site.language, { minimumFractionDigits: digits, maximumFractionDigits: digits }));
const format = (value, digits = 0) => (value == null ? "–" : formats[digits].format(value));

const spanName = (span) => (span === "all_time" ? t.all_time : t.window.replace("{years}", span.match(/\d+/)));
const spanOptions = () => site.offeredSpans.map((span) => [span, spanName(span)]);

// Also true where the release is unknown: nothing then shows that the window has closed.
const isOpen = (year, span) => span !== "all_time" && !site.years[year]?.complete[site.spans.indexOf(span)];

// A row of scores is [key, articles, comparable, ...one list of figures for each span].
function scoresOf([key, articles, comparable, ...spans], span, year = key) {
  const [mncs, mncsLow, mncsHigh, top, topLow, topHigh] = spans[site.spans.indexOf(span)];
  return {
    key, articles, few: !comparable, open: isOpen(year, span),
    mncs: [mncs, mncsLow, mncsHigh], top: [top, topLow, topHigh],
  };
}

function figure(row, [value, low, high], digits) {
  if (value == null) return element("span", { className: "figure", title: t.no_score }, format(value));
  const marks = (row.few ? " †" : "") + (row.open ? " ○" : "");
  const className = ["figure", row.few && "few", row.open && "open"].filter(Boolean).join(" ");
  const title = [row.few && t.few, row.open && t.open_window].filter(Boolean).join("; ");
  return element("span", { className, title },
    element("b", {}, format(value, digits) + marks),
    low == null ? null : element("small", {}, `${format(low, digits)} – ${format(high, digits)}`));
}

// A column is { name, value(row), cell(row)?, digits?, text?, minor? }.
const scoreColumns = (mncsName = t.mncs) => [
  { name: t.articles, value: (row) => row.articles },
  { name: mncsName, value: (row) => row.mncs[0], cell: (row) => figure(row, row.mncs, 2), isScore: true },
  { name: t.top, value: (row) => row.top[0], cell: (row) => figure(row, row.top, 1), isScore: true },
];

// For rows that hold [articles, matched, share found, ...unmatched by reason] from `first` on.
const coverageColumns = (first) => [
  { name: t.articles }, { name: t.matched }, { name: t.found, digits: 1 },
  ...site.reasons.map((reason) => ({ name: t.reasons[reason], minor: true })),
].map((column, position) => ({ ...column, value: (row) => row[first + position] }));

const yearColumn = { name: t.year, text: true, value: (row) => String(row.key ?? row[0]) };

function table(columns, rows, heading = (column) => element("th", {}, column.name)) {
  const styled = (cell, column) => {
    cell.className = `${column.text ? "text" : "number"}${column.minor ? " minor" : ""}`;
    return cell;
  };
  const content = (column, row) => (column.cell ? column.cell(row)
    : column.text ? column.value(row) : format(column.value(row), column.digits));
  return element("table", {},
    element("thead", {}, element("tr", {}, ...columns.map((c, n) => styled(heading(c, n), c)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {},
      ...columns.map((column) => styled(element("td", {}, content(column, row)), column))))));
}

// Offers [value, label] pairs and returns the choice: the first of `wanted` that is on offer.
function choose(id, options, ...wanted) {
  const select = byId(id);
  select.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  select.value = wanted.find((value) => options.some(([offered]) => offered === value)) ?? options[0]?.[0] ?? "";
  select.parentElement.hidden = false;
  return select.value;
}

// The choices live in the address, so that a view can be linked to and Back returns to it.
const state = new URLSearchParams(location.hash.slice(1));

function setState(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value) state.set(name, value); else state.delete(name);
  }
  history.replaceState(null, "", `#${state}`);
}

function redrawOnChoice(draw) {
  for (const control of document.querySelectorAll("select, input")) {
    control.addEventListener("input", () => {
      setState({ [control.id]: control.value, page: "" });
      draw();
    });
  }
  addEventListener("hashchange", () => location.reload());
  draw();
}
