// A journal's page. See journal_pages.sql for its data.
import site from "site";
import { titleColumn } from "comparison";
import { diamondColumns, openColumn, withFigures } from "entities";
import {
  coverageColumns, coverageOf, indicatorColumns, indicatorsOf, journalYears, periodName, rankText, retractedFate, standingColumns, standingOf,
} from "journals";
import { categoryName, collectionLabel, collectionsIn, countryName } from "names";
import { compareLine, facts, impactPart, onScreenOnly, withBasis } from "pages/parts";
import { everyYear, scoreColumns } from "scores";
import { numberColumn, section, shareColumn, sideBySide, tableBlock, textColumn, yearColumn } from "table";
import { element, format, joined, named, notice, say, t, yearRanges } from "text";

const MISSING_SHOWN = 5;

function headingOf({ issns, publisher, country, collections, leftScieloAfter, id, otherTitles }) {
  const scielo = collections && `SciELO ${collectionsIn(collections).map(collectionLabel).join(", ")}`;
  return [
    facts([
      issns.length > 0 && `ISSN ${issns.join(", ")}`, publisher, countryName(country),
      scielo && leftScieloAfter ? say(t.until, { what: scielo, year: leftScieloAfter }) : scielo, id && `OpenAlex ${id}`,
    ]),
    otherTitles.length > 0 && element("p", { id: "other-titles", className: "facts" }, `${t.other_titles}: ${otherTitles.join("; ")}`),
  ];
}

// Over the first period in which it has a score or, failing that, in its latest year.
function verdict(standings, years) {
  const row = [...standings, ...years.toReversed()].find(({ mncs }) => mncs[0] != null);
  if (!row) return null;
  const [value, low, high] = row.mncs;
  const side = row.few ? "few" : low > 1 ? "above" : high < 1 ? "below" : "alike";
  const mncs = format(value, 2, [1]) + (low == null ? "" : `; ${format(low, 2, [1])} – ${format(high, 2, [1])}`);
  const articles = say(row.articles === 1 ? t.one_article : t.count_articles, { count: format(row.articles), years: row.period ?? row.year });
  const sentence = say(t.verdicts[side], { articles, mean: t.the_mean, mncs });
  return element("p", { id: "verdict" }, row.provisional ? `${sentence} ${t.provisional_notice}` : sentence);
}

function changePart(standings, level) {
  const rows = standings.filter(({ before }) => before).map((row) => (
    { ...row, old: named(["mncs", "rank", "rivals", "quartile"], row.before) }));
  const moved = (key, name, text, value = (side) => side[key]) => textColumn(key, name, {
    value: (row) => `${text(row.old)} → ${text(row)}`,
    fields: [[`${name} (${t.before})`, (row) => value(row.old)], [name, value]],
  });
  const mncs = (side) => [side.mncs].flat()[0];
  const title = say(t.change_since, { edition: site.earlier?.name });
  return rows.length > 0 && section(title,
    notice(site.earlier.hasOtherMethod && t.other_method),
    tableBlock("change", title, [
      textColumn("category", t.levels[level]), textColumn("period", t.period, { minor: true }),
      ...(site.hasRanks ? [
        moved("quartile", t.quartile, ({ quartile }) => (quartile ? `Q${quartile}` : "–")),
        { ...moved("rank", t.rank, ({ rank, rivals }) => rankText(rank, rivals)), minor: true },
      ] : []),
      { ...moved("moved", t.mncs, (side) => format(mncs(side), 2, [1]), mncs), minor: true },
    ], rows));
}

function categoriesPart({ categories }, level, years) {
  const [total, main] = categories[level] ?? [0, []];
  const articles = years.reduce((sum, row) => sum + row.articles, 0);
  const rows = main.map(([name, own]) => ({ name: categoryName(level, name), articles: own, share: (100 * own) / articles }));
  const columns = [textColumn("name", t.levels[level]), numberColumn("articles", t.articles), numberColumn("share", "%", { digits: 1 })];
  return section(t.main_categories, tableBlock("categories", t.main_categories, columns, rows, { total }));
}

function citingPart([total, main]) {
  const rows = main.map((values) => named(["title", "page", "lacksPage", "isSelf", "links", "share"], values)).map((row) => (
    { ...row, title: row.isSelf ? t.itself : row.title, path: !row.isSelf && row.page ? `journals/${row.page}` : null }));
  const columns = [titleColumn(t.journal), numberColumn("links", t.span), numberColumn("share", "%", { digits: 1 })];
  const years = yearRanges(site.whoCitesYears);
  return section([`${t.who_cites}, `, element("span", { id: "citing-years" }, years)],
    tableBlock("citing", joined(t.who_cites, years), columns, rows, { total }));
}

// A measure is followed by the count that it is taken over.
function profilePart(profile) {
  const rows = profile.map(([year, articles, largest, ...values]) => ({
    year, articles, largest, ...named(site.profile.flatMap((key) => [key, `${key}_of`]), values),
  }));
  const columns = site.profile.map((key) => {
    const isShare = key.endsWith("_pct");
    return shareColumn(key, t.profile[key] + (isShare ? " %" : ""), `${key}_of`, { digits: 0, landmarks: isShare ? [0, 100] : [], fewMeans: t.few_records });
  });
  return section(t.editorial_profile, tableBlock("profile", t.editorial_profile, withFigures([
    yearColumn, numberColumn("articles", t.profile.articles_count), ...columns, textColumn("largest", t.profile.largest_institution, { minor: true }),
  ], rows), rows, { terms: [[t.editorial_profile, t.profile_term]] }));
}

function missingPart(missing) {
  const rows = missing.map((values) => named(["year", "title", "doi", "pid", "reason"], values));
  const doi = ({ doi: own }) => own && element("a", { href: `https://doi.org/${own.split("/").map(encodeURIComponent).join("/")}` }, own);
  return section(say(t.missing_articles, { count: format(rows.length) }), tableBlock("missing", say(t.missing_articles, { count: rows.length }), [
    textColumn("title", t.title), { ...yearColumn, minor: true }, textColumn("doi", "DOI", { cell: doi, minor: true }),
    textColumn("pid", "PID", { minor: true }), textColumn("reason", t.reason, { value: (row) => t.reasons[row.reason], minor: true }),
  ], rows, { most: MISSING_SHOWN }));
}

export default function journal(data, choices, path) {
  const levels = site.levels.filter((name) => name in data.scores);
  const span = levels.length > 0 && choices.span();
  const level = levels.length > 0 && choices.level(levels);
  const years = level ? journalYears(data, level, span) : [];
  const standings = Object.keys(site.periods).flatMap((period) => data.standings
    .filter(([view]) => view === `${period}-${level}-${span}`)
    .map(([, category, standing]) => (
      { ...standingOf(standing, period, level, span), category: categoryName(level, category), period: periodName(period) })));
  const { partialYears } = data.facts;
  const retracted = Object.entries(data.retracted).map(([year, count]) => `${year}: ${format(count)}`);
  const coverage = everyYear(data.coverage.map((each) => coverageOf(...each)));
  const citingYear = { ...yearColumn, name: t.citing_year, meaning: t.citing_year_term };
  return {
    title: data.title,
    heading: () => [verdict(standings, years), ...headingOf(data.facts), level && compareLine(path, data.title)],
    body: () => [
      notice(partialYears.length > 0 && say(t.absent.partial, { years: yearRanges(partialYears) }), "partial"),
      notice(retracted.length > 0 && `${say(t.retracted_by_year, { counts: retracted.join("; ") })} ${retractedFate}`, "retracted"),
      notice(!level && !partialYears.length && t.unscored, "unscored"),
      level && section(withBasis(t.standing, level, span), tableBlock("standings", t.standing, [
        textColumn("category", t.levels[level]), textColumn("period", t.period, { minor: true }), ...standingColumns, ...scoreColumns(),
      ], standings)),
      changePart(standings, level),
      level && impactPart(everyYear(years), level, span, withFigures([openColumn, ...diamondColumns], years), categoriesPart(data, level, years)),
      section(t.citations, tableBlock("indicators", t.citations, [citingYear, ...indicatorColumns], data.indicators.map((each) => indicatorsOf(...each)))),
      sideBySide("uneven", section(t.coverage, tableBlock("coverage", t.coverage, [yearColumn, ...coverageColumns], coverage)), citingPart(data.citing)),
      onScreenOnly(missingPart(data.missing), profilePart(data.profile)),
    ],
  };
}
