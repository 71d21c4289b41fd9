"use strict";

const CLASS_COLOURS = ["#d99a1b", "#e8c878", "#a9683c", "#2f8f6b", "#d5d9de"];

// A row of access is [year, outputs, ...the share of each class, the diamond share].
const years = data.access.map((row) => String(row[0]));
const diamond = (row) => row[2 + site.classes.length];
const hasDiamond = data.access.some((row) => diamond(row) != null);

const bars = site.classes.map((name, n) => ({
  type: "bar",
  name: t.classes[name],
  x: years,
  y: data.access.map((row) => row[2 + n]),
  marker: { color: CLASS_COLOURS[n] },
}));
const columns = site.classes.map((name, n) => ({ name: `${t.classes[name]} %`, digits: 1, value: (row) => row[2 + n] }));
if (hasDiamond) { // a part of the first class, so it is a mark on that bar and stands beside its column
  bars.splice(1, 0, {
    mode: "markers",
    cliponaxis: false,
    name: t.diamond,
    x: years,
    y: data.access.map(diamond),
    marker: { symbol: "diamond", size: 10, color: "#fff", line: { width: 1.5, color: css("--ink") } },
  });
  columns.splice(1, 0, { name: `${t.diamond} %`, digits: 1, value: diamond });
}

plot("access-chart", bars, {
  barmode: "stack",
  showlegend: true,
  legend: { orientation: "h", traceorder: "normal", yanchor: "bottom", y: 1.02 },
  yaxis: { range: [0, 100], ticksuffix: "%" },
});

byId("access").append(table([yearColumn, { name: t.outputs, value: (row) => row[1] }, ...columns], data.access));

for (const kind of ["country", "institution", "funder"].filter((each) => each in data.partners)) {
  byId("partners").append(table([
    { name: t[kind], text: true, value: (row) => row[0] },
    { name: t.outputs, value: (row) => row[1] },
  ], data.partners[kind]));
}

redrawOnChoice(() => {
  const offered = ["fractional", "full"].filter((name) => data.scores[name]);
  const counting = choose("counting", offered.map((name) => [name, t.countings[name]]), state.get("counting"));
  byId("counting-note").textContent = t.counting_notes[counting];
  drawScores(data.scores[counting]);
});
