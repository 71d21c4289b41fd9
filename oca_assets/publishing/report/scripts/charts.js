// The charts and the table of scores on a journal's or another entity's page.
// Plotly reads markup in labels, so it is given numbers and our own words only.

const CHART_TYPE = 11;
const data = JSON.parse(byId("data").textContent);
const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

// Plotly is large, so it loads last and the tables do not wait for it.
const allLoaded = new Promise((resolve) => { addEventListener("DOMContentLoaded", resolve); });

// Every year of the report has its place, so that a gap shows as one.
async function plot(id, traces, layout) {
  await allLoaded;
  const [first, last] = site.yearRange;
  const dtick = Math.ceil((last - first + 1) / 10);
  Plotly.react(id, traces, {
    margin: { l: 40, r: 8, t: 10, b: 26 },
    font: { family: getComputedStyle(document.body).fontFamily, color: css("--quiet"), size: CHART_TYPE },
    separators: site.language === "en" ? ".," : ",.",
    showlegend: false,
    xaxis: { range: [first - 0.5, last + 0.5], tick0: first, dtick, tickformat: "d", tickangle: 0, showgrid: false, ticklabelstandoff: 6 },
    ...layout,
  }, { staticPlot: true, responsive: true });
}

function plotScores(id, rows, name, average) {
  const kinds = [
    [(row) => !row.few && !row.provisional, "--accent", "circle"],
    [(row) => !row.few && row.provisional, "--open", "circle-open"],
    [(row) => row.few, "--few", "x-thin-open"],
  ];
  const traces = kinds.map(([isOfKind, colour, symbol]) => {
    const own = rows.filter((row) => row[name][0] != null && isOfKind(row));
    const side = (n) => own.map((row) => Math.abs((row[name][n] ?? row[name][0]) - row[name][0]));
    return {
      mode: "markers",
      cliponaxis: false,
      x: own.map((row) => row.year),
      y: own.map((row) => row[name][0]),
      marker: { color: css(colour), symbol, size: 9, line: { width: 2, color: css(colour) } },
      error_y: { array: side(2), arrayminus: side(1), color: css(colour), thickness: 1.5, width: 0 },
    };
  });
  const highest = Math.max(1.2 * average, ...rows.map((row) => row[name].at(-1) ?? 0));
  const line = { color: css("--quiet"), width: 1, dash: "dot" };
  plot(id, traces, {
    yaxis: { range: [0, 1.05 * highest], gridcolor: css("--rule"), zerolinecolor: css("--rule") },
    shapes: [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: average, y1: average, line }],
  });
}

// A year between the first and the last that has no row gets `blank`.
function everyYear(rows, blank) {
  if (!rows.length) return rows;
  return yearsFrom(rows[0].year, rows.at(-1).year).filter((year) => site.years.includes(year))
    .map((year) => rows.find((row) => row.year === year) ?? { year, ...blank });
}

// A score means nothing without its level and its span, so every heading over scores names them.
function showBasis(level, span) {
  for (const basis of document.querySelectorAll(".basis")) basis.textContent = joined(t.levels[level], spanName(span));
}

function drawScores(rows, moreColumns = []) {
  fill("scores", [yearColumn, ...scoreColumns({ isDrawn: false }), ...moreColumns], everyYear(rows, NO_SCORES));
  if (!rows.length) return;
  plotScores("mncs-chart", rows, "mncs", 1);
  plotScores("top-chart", rows, "top", 10);
}
