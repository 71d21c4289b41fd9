"use strict";

redrawOnChoice(() => {
  const levels = site.levels.filter((name) => name in data.scores).map((name) => [name, t.levels[name]]);
  const level = choose("level", levels, state.get("level"), site.start.level);
  drawScores(data.scores[level]);
  const articles = data.scores[level].reduce((sum, row) => sum + row[1], 0);
  byId("categories").replaceChildren(table([
    { name: t.levels[level], text: true, value: (row) => row[0] },
    { name: t.articles, value: (row) => row[1] },
    { name: "%", digits: 1, value: (row) => (100 * row[1]) / articles },
  ], data.categories?.[level] ?? []));
});

byId("coverage").append(table([yearColumn, ...coverageColumns(1)], data.coverage));
byId("coverage-section").hidden = !data.coverage.length;
