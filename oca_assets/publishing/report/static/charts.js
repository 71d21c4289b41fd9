// The charts and the table of scores on a journal's, a country's or an institution's page.
// Plotly reads markup in labels, so it is given numbers and our own words only.
"use strict";

const data = JSON.parse(byId("data").textContent);
const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

function plot(id, traces, layout) {
  Plotly.react(id, traces, {
    margin: { l: 40, r: 8, t: 10, b: 30 },
    font: { family: getComputedStyle(document.body).fontFamily, color: css("--quiet") },
    separators: site.language === "en" ? ".," : ",.",
    showlegend: false,
    xaxis: { type: "category", categoryorder: "category ascending", showgrid: false, ticklabelstandoff: 6 },
    ...layout,
  }, { staticPlot: true, responsive: true });
}

function plotScores(id, rows, name, average) {
  const kinds = [
    [(row) => !row.few && !row.open, "--accent", "circle"],
    [(row) => !row.few && row.open, "--open", "circle-open"],
    [(row) => row.few, "--few", "x-thin-open"],
  ];
  const traces = kinds.map(([isOfKind, colour, symbol]) => {
    const own = rows.filter(isOfKind);
    const side = (n) => own.map((row) => Math.abs((row[name][n] ?? row[name][0]) - row[name][0]));
    return {
      mode: "markers",
      cliponaxis: false,
      x: own.map((row) => String(row.key)),
      y: own.map((row) => row[name][0]),
      marker: { color: css(colour), symbol, size: 9, line: { width: 2, color: css(colour) } },
      error_y: { array: side(2), arrayminus: side(1), color: css(colour), thickness: 1.5, width: 0 },
    };
  });
  const line = { color: css("--quiet"), width: 1, dash: "dot" };
  plot(id, traces, {
    yaxis: { rangemode: "tozero", gridcolor: css("--rule"), zerolinecolor: css("--rule") },
    shapes: [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: average, y1: average, line }],
  });
}

function drawScores(years) {
  const span = choose("span", spanOptions(), state.get("span"), site.start.span);
  const rows = years.map((row) => scoresOf(row, span));
  plotScores("mncs-chart", rows, "mncs", 1);
  plotScores("top-chart", rows, "top", 10);
  byId("scores").replaceChildren(table([yearColumn, ...scoreColumns()], rows));
}

// A chart keeps the width that it was drawn at, and paper is narrower than most screens.
function refit() {
  for (const chart of document.querySelectorAll(".chart")) Plotly.relayout(chart, { autosize: true });
}
matchMedia("print").addEventListener("change", refit);
