// The lists of journals. A list makes its choices, and gives:
//   rows, columns  a row has the journal's `position` in the directory
//   sort           the order that it starts in
//   absence        why a journal that was searched for has no row
// and may give a `notice`, a `legend`, `terms`, a `level` that is no choice, and
// `isRanked` to have its rows numbered.

function placedAt(row, [page, title], position, collections, country) {
  return Object.assign(row, { position, page, title, collections: collectionsIn(collections), country: country ?? "" });
}

// Offers the collections and countries of `rows`, and gives the test of those that are chosen.
function narrowByPlace(choices, rows) {
  const collection = choices.narrow("collection", rows.flatMap((row) => row.collections), collectionLabel);
  const country = choices.narrow("country", rows.map((row) => row.country), countryName, countryCode(asked("country")));
  return (row) => (!collection || row.collections.includes(collection)) && (!country || row.country === country);
}

async function narrowByCategory(choices, level) {
  const categories = await load(`categories-${level}`);
  return [categories, choices.narrow("category", Object.keys(categories), (id) => categories[id] ?? id)];
}

const journalColumn = (choices) => textColumn("title", t.journal, {
  cell: (row) => link(`journals/${row.page}`, row.title, choices),
});
const collectionColumn = textColumn("collection", t.collection, {
  minor: true, value: (row) => row.collections.map(collectionName).join(", "),
});
const countryColumn = textColumn("country", t.country, { minor: true, value: (row) => countryName(row.country) });

// The rows that the choices leave, and the reason for any other journal. `all` are those before them.
function narrowed(all, rows, isInPlace, otherwise) {
  const absence = (journal) => {
    const has = (row) => row.position === journal.position;
    if (rows.some(has)) return t.absent.other_place;
    return all.some(has) ? t.absent.other_category : otherwise(journal);
  };
  return { rows: rows.filter(isInPlace), absence };
}

const withoutScores = (years) => (journal) => {
  if (journal.leftOut) return t.absent[journal.leftOut];
  const partial = journal.partialYears.filter((year) => years.includes(year));
  if (partial.length) return say(t.absent.partial, { years: yearRanges(partial) });
  const isIn = (own) => own.some((year) => years.includes(year));
  const reason = isIn(journal.years) ? "no_category" : isIn(journal.scieloYears) ? "unmatched" : "no_articles";
  const elsewhere = journal.years.length ? ` ${say(t.absent.other_years, { years: yearRanges(journal.years) })}` : "";
  return say(t.absent[reason], { years: yearRanges(years) }) + elsewhere;
};

const journalLists = {
  async ranking(choices) {
    const year = pickYear(choices, Object.keys(site.levelsByYear));
    const span = pickSpan(choices);
    const level = pickLevel(choices, site.levelsByYear[year]);
    const [[, category], journals, data] = await Promise.all([
      narrowByCategory(choices, level), load("journals"), load(`${level}-${year}`)]);

    const all = data.rows.map(([position, collections, country, diamond, retracted, ...scores]) => (
      placedAt({ ...yearScores(scores, year, span), diamond, retracted }, journals[position], position, collections, country)));
    const isInPlace = narrowByPlace(choices, all);
    let rows = all;
    if (category) {
      const own = category in data.files ? (await load(`${level}-${year}-${data.files[category]}`))[category] : [];
      const whole = new Map(all.map((row) => [row.position, row]));
      rows = own.map(([position, ...scores]) => ({ ...whole.get(position), ...yearScores(scores, year, span) }));
    }
    return {
      ...narrowed(all, rows, isInPlace, withoutScores([year])),
      columns: [
        journalColumn({ span, level }), collectionColumn, countryColumn,
        ...(site.hasJournalAccess ? [shareColumn("diamond", t.diamond_share)] : []),
        ...retractedColumns(rows), ...scoreColumns({ mncsName: category ? t.impact : t.mncs }),
      ],
      sort: "mncs-down",
      isRanked: site.hasRanks,
      notice: isProvisional([year], span) && `${provisionalReason(span)}. ${t.unranked_notice}`,
      legend: true,
      terms: [
        ...(category ? [[t.impact, t.impact_term]] : []),
        ...(site.hasJournalAccess ? [[t.diamond_share, t.diamond_term]] : []),
        ...retractedTerms(rows),
      ],
    };
  },

  async quartiles(choices) {
    const period = choices.pick("period", Object.keys(site.periods).map((each) => [each, periodName(each)]));
    const span = pickSpan(choices, site.spansByPeriod[period]);
    const level = pickLevel(choices, site.levelsByPeriod[period]);
    const [[categories, category], journals, data] = await Promise.all([
      narrowByCategory(choices, level), load("journals"), load(`quartiles-${period}-${level}-${span}`)]);

    const all = data.map(([position, collections, country, id, standing]) => placedAt(
      { ...standingOf(standing, period, span), id, category: categories[id] }, journals[position], position, collections, country));
    const rows = category ? all.filter((row) => row.id === category) : all;
    const years = site.periods[period].filter((year) => isProvisional([year], span));
    return {
      ...narrowed(all, rows, narrowByPlace(choices, all), withoutScores(site.periods[period])),
      columns: [
        journalColumn({ span, level }),
        category ? collectionColumn : textColumn("category", t.levels[level], { minor: true }),
        ...standingColumns, ...retractedColumns(rows), ...scoreColumns(),
      ],
      sort: "mncs-down",
      notice: years.length && `${yearRanges(years)}: ${provisionalReason(span)}. ${t.provisional_notice}`,
      legend: true,
      terms: [
        [t.period, t.period_term],
        ...(site.hasRanks ? [[t.rank, t.rank_term], [t.quartile, t.quartile_term]] : []),
        ...retractedTerms(rows),
      ],
    };
  },

  async citations(choices) {
    const year = pickYear(choices, site.citingYears, site.whoCitesYears.at(-1));
    const [journals, data] = await Promise.all([load("journals"), load(`citations-${year}`)]);
    const rows = data.map(([position, collections, country, values]) => (
      placedAt(indicatorsOf(values), journals[position], position, collections, country)));
    const otherwise = ({ leftOut }) => say(t.absent[leftOut ?? "no_citable"], { years: `${year - 5}–${year}` });
    return {
      ...narrowed(rows, rows, narrowByPlace(choices, rows), otherwise),
      columns: [journalColumn(), ...indicatorColumns],
      sort: "impact_2y-down",
      notice: rows[0]?.provisional && `${t.open_year}. ${t.provisional_notice}`,
      legend: true,
      terms: indicatorTerms,
    };
  },

  async coverage(choices) {
    const year = pickYear(choices, site.coverageYears);
    const [journals, data] = await Promise.all([load("journals"), load(`coverage-${year}`)]);
    const rows = data.map(([position, collections, country, values]) => (
      placedAt(coverageOf(values), journals[position], position, collections, country)));
    return {
      ...narrowed(rows, rows, narrowByPlace(choices, rows), () => say(t.absent.no_scielo_articles, { years: year })),
      columns: [journalColumn(), collectionColumn, ...coverageColumns],
      sort: "found-up",
      terms: coverageTerms,
    };
  },
};
