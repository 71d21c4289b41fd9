"use strict";

const CLASS_COLOURS = ["#d99a1b", "#e8c878", "#a9683c", "#2f8f6b", "#d5d9de"];

plot("access-chart", site.classes.map((name, n) => ({
  type: "bar",
  name: t.classes[name],
  x: data.access.map((row) => String(row[0])),
  y: data.access.map((row) => row[2 + n]),
  marker: { color: CLASS_COLOURS[n] },
})), {
  barmode: "stack",
  showlegend: true,
  legend: { orientation: "h", traceorder: "normal", yanchor: "bottom", y: 1.02 },
  yaxis: { range: [0, 100], ticksuffix: "%" },
});

byId("access").append(table([
  yearColumn,
  { name: t.outputs, value: (row) => row[1] },
  ...site.classes.map((name, n) => ({ name: `${t.classes[name]} %`, digits: 1, value: (row) => row[2 + n] })),
], data.access));

for (const kind of ["country", "institution", "funder"].filter((each) => each in data.partners)) {
  byId("partners").append(table([
    { name: t[kind], text: true, value: (row) => row[0] },
    { name: t.outputs, value: (row) => row[1] },
  ], data.partners[kind]));
}

redrawOnChoice(() => drawScores(data.scores));
