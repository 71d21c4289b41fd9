// The page of a country, an institution, a collection or a language. See entity_pages.sql for its data.

const CLASS_COLOURS = ["#d99a1b", "#e8c878", "#a9683c", "#2f8f6b", "#d5d9de"];
const has = (key) => data.years.some((row) => row[key] != null);

function drawHeading({ kind, id, name, ror, country, countryPath }) {
  const title = entityName(kind, id, name);
  document.querySelector("h1").textContent = title;
  document.title = joined(title, t.site_title);
  const place = country && (countryPath ? link(`../${countryPath}`, countryName(country)) : countryName(country));
  const facts = [t.kind_of[kind], place, ...new Set([site.entityLists.scielo?.kinds.includes(kind) ? null : id, ror])];
  byId("facts").append(...facts.filter(Boolean).flatMap((fact, n) => (n ? [" · ", fact] : [fact])));
}

function drawAccess() {
  const classes = site.classes.map((name) => shareColumn(name, `${t.classes[name]} %`));
  // Diamond is a part of the first class, so it stands beside that column and is a mark on that bar.
  classes.splice(1, 0, shareColumn("diamond", t.diamond_share));
  fill("access", [
    yearColumn, numberColumn("outputs", t.outputs), shareColumn("open", t.open_share, { minor: false }),
    ...classes, shareColumn("international", t.international_share),
  ].filter(({ key }) => has(key)), everyYear(data.years, { outputs: 0 }));
}

function plotAccess() {
  const trace = (key, name, more) => ({ name, x: data.years.map((row) => row.year), y: data.years.map((row) => row[key]), ...more });
  const traces = site.classes.map((name, n) => trace(name, t.classes[name], { type: "bar", width: 0.8, marker: { color: CLASS_COLOURS[n] } }));
  const marker = { symbol: "diamond", size: 10, color: "#fff", line: { width: 1.5, color: css("--ink") } };
  if (has("diamond")) traces.splice(1, 0, trace("diamond", t.diamond, { mode: "markers", cliponaxis: false, marker }));
  plot("access-chart", traces, {
    barmode: "stack",
    showlegend: true,
    legend: { orientation: "h", traceorder: "normal", yanchor: "bottom", y: 1.04, bgcolor: "rgba(0,0,0,0)" },
    yaxis: { range: [0, 100], ticksuffix: "%" },
  });
}

function drawPartners() {
  for (const [role, name] of Object.entries(t.partner_roles)) {
    const rows = (data.partners[role] ?? []).map((row) => ({ ...row, title: entityName(row.kind, row.id, row.name) }));
    const title = textColumn("title", name, { cell: (row) => (row.path ? link(`../${row.path}`, row.title) : row.title) });
    fill(`partners-${role}`, [title, numberColumn("outputs", t.outputs)], rows);
  }
  byId("partners").hidden = !Object.keys(data.partners).length;
}

drawHeading(data.entity);
drawAccess();
drawPartners();
drawOnChoice((choices) => {
  const span = pickSpan(choices);
  const counting = pickCounting(choices, data.countings);
  showBasis("subfield", span);
  byId("counting-note").textContent = data.countings.length > 1 || data.entity.kind === "institution" ? t.counting_notes[counting] : "";
  drawScores(data.years.map((row) => ({ year: row.year, ...yearScores(row[counting], row.year, span) })));
});
plotAccess();
