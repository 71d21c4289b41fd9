// A journal's page. See journal_pages.sql for its data.

function drawFacts({ issns, publisher, country, collections, leftScieloAfter, id, otherTitles, partialYears }) {
  const scielo = collections && `SciELO ${collectionsIn(collections).map(collectionLabel).join(", ")}`;
  tell("facts", joined(
    issns.length && `ISSN ${issns.join(", ")}`, publisher, countryName(country),
    scielo && leftScieloAfter ? say(t.until, { what: scielo, year: leftScieloAfter }) : scielo,
    id && `OpenAlex ${id}`,
  ));
  tell("other-titles", otherTitles.length && `${t.other_titles}: ${otherTitles.join("; ")}`);
  tell("partial", partialYears.length && say(t.absent.partial, { years: yearRanges(partialYears) }));
  const retracted = Object.entries(data.retracted).map(([year, count]) => `${year}: ${format(count)}`);
  tell("retracted", retracted.length && `${say(t.retracted_by_year, { counts: retracted.join("; ") })} ${retractedFate}`);
}

function drawLevel(choices) {
  const span = pickSpan(choices);
  const level = pickLevel(choices, site.levels.filter((name) => name in data.scores));
  showBasis(level, span);
  fill("standings", [
    textColumn("category", t.levels[level]), textColumn("period", t.period, { minor: true }),
    ...standingColumns, ...scoreColumns(),
  ], Object.keys(site.periods).flatMap((period) => data.standings
    .filter(([view]) => view === `${period}-${level}-${span}`)
    .map(([, category, standing]) => ({ ...standingOf(standing, period, span), category, period: periodName(period) }))));

  const rows = data.scores[level].map(([year, ...scores]) => (
    { year, ...yearScores(scores, year, span), ...named(["open", "diamond"], data.access[year] ?? []) }));
  const articles = rows.reduce((sum, row) => sum + row.articles, 0);
  fill("categories", [
    textColumn("name", t.levels[level]), numberColumn("articles", t.articles), numberColumn("share", "%", { digits: 1 }),
  ], (data.categories[level] ?? []).map(([name, own]) => ({ name, articles: own, share: (100 * own) / articles })));
  drawScores(rows, site.hasJournalAccess ? [shareColumn("open", t.open_share), shareColumn("diamond", t.diamond_share)] : []);
}

function drawCitations() {
  fill("indicators", [yearColumn, ...indicatorColumns], data.indicators.map(([year, values]) => ({ year, ...indicatorsOf(values) })));
  byId("indicator-terms").append(...glossary(indicatorTerms));
  byId("citing-years").append(yearRanges(site.whoCitesYears));
  const title = (row) => (row.isSelf ? element("em", {}, t.itself) : row.page ? link(row.page, row.title) : row.title);
  fill("citing", [
    textColumn("title", t.journal, { cell: title }), numberColumn("links", t.span), numberColumn("share", "%", { digits: 1 }),
  ], data.citing.map((values) => named(["title", "page", "isSelf", "links", "share"], values)));
}

drawFacts(data.facts);
drawCitations();
const coverage = data.coverage.map(([year, values]) => ({ year, ...coverageOf(values) }));
fill("coverage", [yearColumn, ...coverageColumns], everyYear(coverage, { articles: 0 }));
byId("coverage-terms").append(...glossary(coverageTerms));
if (Object.keys(data.scores).length) drawOnChoice(drawLevel); else tell("unscored", !data.facts.partialYears.length && t.unscored);
