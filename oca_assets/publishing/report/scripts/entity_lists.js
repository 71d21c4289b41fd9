// The lists of countries and institutions, and the comparison within SciELO. A row has a `text` to
// be searched. An entity keeps its row in a year without outputs, so that a search finds it.

async function entityList(choices, view, name, more = []) {
  const { years, countings, isCut } = site.entityLists[view];
  const year = pickYear(choices, years);
  const span = pickSpan(choices);
  const counting = countings.length > 1 ? pickCounting(choices, countings) : countings[0];
  const [entities, figures] = await Promise.all([load(view), load(`${view}-${year}`)]);
  const rows = entities.map(({ kind, id, name: stored, path, ror, country }) => {
    const own = figures[path] ?? { outputs: 0 };
    const title = entityName(kind, id, stored);
    return {
      ...own, ...(own[counting] ? yearScores(own[counting], year, span) : NO_SCORES),
      kind, path, title, country: country ?? "",
      text: searchText([title, stored, ...[id, ror ?? ""].map((url) => url.split("/").at(-1)), ...countryNames(country ?? id)]),
    };
  });
  // Results from before a figure was computed lack it.
  const columns = [
    textColumn("title", name, { cell: (row) => link(row.path, row.title, { span, counting }) }),
    ...more,
    numberColumn("outputs", t.outputs, { minor: true }),
    shareColumn("open", t.open_share),
    shareColumn("diamond", t.diamond_share),
    shareColumn("international", t.international_share),
    ...scoreColumns(),
  ].filter((column) => column.isScore || rows.some((row) => column.value(row) != null));
  const meanings = { outputs: t.outputs_term, diamond: t.diamond_term, international: t.international_term };
  return {
    rows,
    columns,
    sort: "outputs-down",
    level: t.levels.subfield,
    notice: isProvisional([year], span) && `${provisionalReason(span)}. ${t.provisional_notice}`,
    legend: true,
    terms: [
      ...termsOf(columns.filter(({ key }) => key in meanings), meanings),
      ...(view === "scielo" ? [[t.scielo, t.scielo_term]] : [t.counting_notes[counting].split(": ")]),
      ...(isCut ? [[t[view], say(t.largest_term, { count: format(rows.length) })]] : []),
    ],
  };
}

const entityLists = {
  countries: (choices) => entityList(choices, "countries", t.country),

  async institutions(choices) {
    const list = await entityList(choices, "institutions", t.institution, [countryColumn]);
    const country = choices.narrow("country", list.rows.map((row) => row.country), countryName, countryCode(asked("country")));
    return { ...list, rows: list.rows.filter((row) => !country || row.country === country) };
  },

  async scielo(choices) {
    const list = await entityList(choices, "scielo", t.name);
    const { kinds } = site.entityLists.scielo;
    for (const row of list.rows) Object.assign(row, { group: t.kinds[row.kind], groupPlace: kinds.indexOf(row.kind) });
    return list;
  },
};
