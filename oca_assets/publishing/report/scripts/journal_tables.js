// What the lists and a journal's own page both show of it, read and named in one place.

const named = (keys, values) => Object.fromEntries(keys.map((key, n) => [key, values[n]]));

// In the order of coverage.sql.
const coverageOf = (values) => named(["articles", "matched", "found", ...site.reasons], values);

const coverageColumns = [
  numberColumn("articles", t.articles),
  numberColumn("matched", t.matched, { minor: true }),
  numberColumn("found", t.found, { digits: 1, noneIsLeast: true }),
  ...site.reasons.map((reason) => numberColumn(reason, t.reasons[reason], { minor: true })),
];

// In the order of indicators.sql.
function indicatorsOf([isComplete, ...values]) {
  const row = named(["citable_outputs_2y", ...Object.keys(site.indicators)], values);
  const few = row.citable_outputs_2y < site.minimum;
  return { ...row, few, provisional: !isComplete && t.open_year };
}

const indicatorColumns = [
  numberColumn("citable_outputs_2y", t.indicators.citable_outputs_2y, { minor: true }),
  ...Object.entries(site.indicators).map(([key, digits], n) => numberColumn(key, t.indicators[key], {
    digits,
    minor: n > 0,
    // The marks stand once in a row, beside its first figure.
    ...(n === 0 && {
      isScore: true,
      cell: (row) => marked({ ...row, few: row.few && row[key] != null }, format(row[key], digits)),
    }),
  })),
];

const termsOf = (columns, meanings) => columns.map(({ key, name }) => [name, meanings[key]]);
const coverageTerms = termsOf(coverageColumns, t.coverage_terms);
const indicatorTerms = termsOf(indicatorColumns, t.indicator_terms);

const retractedFate = site.excludesRetracted ? t.retracted_left_out : t.retracted_counted;
const retractedColumns = (rows) => (rows.some((row) => row.retracted)
  ? [numberColumn("retracted", t.retracted, { minor: true, value: (row) => row.retracted ?? 0 })] : []);
const retractedTerms = (rows) => retractedColumns(rows).map(({ name }) => [name, `${t.retracted_term} ${retractedFate}`]);

// In the order of standings.sql.
function standingOf([articles, comparable, figures, ...place], period, span) {
  const provisional = isProvisional(site.periods[period], span) && provisionalReason(span);
  return {
    ...scoresOf(articles, comparable, figures, provisional),
    ...named(["rank", "rivals", "quartile", "best", "worst", "retracted"], place),
  };
}

// Such as "Q1, could be Q2", over a scale of four on which the interval's quartiles are shaded.
function quartileCell(row) {
  if (row.quartile == null) return "–";
  const { quartile, best, worst } = row;
  const others = [1, 2, 3, 4].filter((n) => n >= best && n <= worst && n !== quartile).map((n) => `Q${n}`);
  const could = new Intl.ListFormat(site.language, { type: "disjunction" }).format(others);
  const shade = (n) => (n === quartile ? "own" : n >= best && n <= worst ? "possible" : "");
  return element("span", { className: "quartile" },
    element("span", { className: "scale", ariaHidden: true }, ...[1, 2, 3, 4].map((n) => element("i", { className: shade(n) }))),
    element("span", {}, element("b", {}, `Q${quartile}`), could && `, ${say(t.could_be, { could })}`, row.provisional && " ○"));
}

const standingColumns = !site.hasRanks ? [] : [
  textColumn("quartile", t.quartile, { cell: quartileCell, compare: (a, b) => a - b }),
  numberColumn("rank", t.rank, {
    minor: true,
    isBestFirst: true,
    cell: (row) => (row.rank ? say(t.rank_of, { rank: format(row.rank), count: format(row.rivals) }) : "–"),
  }),
];

const periodName = (period) => yearRanges(site.periods[period]);
