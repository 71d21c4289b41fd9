// The rankings and lists of index.html. Only one page of rows is ever in the document.
"use strict";

const PAGE_ROWS = 50;
const loads = new Map();
const arrivals = new Map();
const oca = { receive: (name, data) => arrivals.get(name)(data) };

function load(name) {
  if (!loads.has(name)) {
    loads.set(name, new Promise((resolve, reject) => {
      arrivals.set(name, resolve);
      document.head.append(element("script", { src: `data/${name}.js`, onerror: reject }));
    }));
  }
  return loads.get(name);
}

const plain = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}\s]/gu, "").toLowerCase();
const collator = new Intl.Collator(site.language, { numeric: true });
const link = (folder, page, title, hash = "") => (
  page ? element("a", { href: `${folder}/${page}.html${hash}` }, title) : title);
const titleColumn = (name, cell) => ({ name, text: true, value: (row) => row.title, cell });
const yearOptions = (years) => years.map((year) => [String(year), year]).reverse();

function filterBy(id, rows, valuesOf) {
  const values = [...new Set(rows.flatMap(valuesOf))].filter(Boolean).sort(collator.compare);
  if (!values.length) return rows;
  const chosen = choose(id, [["", t.all], ...values.map((value) => [value, value])], state.get(id));
  return chosen ? rows.filter((row) => valuesOf(row).includes(chosen)) : rows;
}

const collectionsOf = (row) => row.collection?.split(";") ?? [];

// Each view gives its rows, its columns and the column that it is first sorted by.
const views = {
  async ranking() {
    const year = choose("year", yearOptions(Object.keys(site.years)), state.get("year"), site.start.year);
    const span = choose("span", spanOptions(), state.get("span"), site.start.span);
    const levels = site.years[year].levels.map((name) => [name, t.levels[name]]);
    const level = choose("level", levels, state.get("level"), site.start.level);
    const [journals, data] = await Promise.all([load("journals"), load(`${level}-${year}`)]);

    const names = data.categories.map(([, name]) => name);
    const isShared = (n) => names[n] === names[n - 1] || names[n] === names[n + 1];
    const options = data.categories.map(([id, name], n) => [id, isShared(n) ? `${name} (${id})` : name]);
    const category = choose("category", [["", t.all], ...options], state.get("category"));
    const file = data.categories.find(([id]) => id === category)?.[2];
    const scores = category ? (await load(`${level}-${year}-${file}`))[category] : data.rows;

    data.placeOf ??= new Map(data.places.map((place) => [place[0], place]));
    const rows = scores.map((each) => {
      const [page, title, issn] = journals[each[0]];
      const [, collection, country] = data.placeOf.get(each[0]);
      return Object.assign(scoresOf(each, span, year), { page, title, issn, collection, country });
    });
    return {
      rows: filterBy("country", filterBy("collection", rows, collectionsOf), (row) => [row.country]),
      columns: [
        titleColumn(t.journal, (row) => link("journals", row.page, row.title, `#level=${level}&span=${span}`)),
        { name: t.collection, text: true, minor: true, value: (row) => collectionsOf(row).join(", ") },
        { name: t.country, text: true, minor: true, value: (row) => row.country ?? "" },
        ...scoreColumns(category ? t.impact : t.mncs),
      ],
      sort: 4,
      notice: isOpen(year, span) && t.open_notice,
    };
  },

  async coverage() {
    const year = choose("year", yearOptions(site.coverageYears), state.get("year"), site.start.year);
    const rows = (await load(`coverage-${year}`)).map((row) => (
      { ...row, page: row[0], title: row[1] ?? row[2], issn: row[2], collection: row[3] }));
    return {
      rows: filterBy("collection", rows, collectionsOf),
      columns: [
        titleColumn(t.journal, (row) => link("journals", row.page, row.title)),
        { name: t.collection, text: true, minor: true, value: (row) => collectionsOf(row).join(", ") },
        ...coverageColumns(4),
      ],
      sort: 2,
    };
  },

  countries: () => entities("countries", t.country),
  institutions: () => entities("institutions", t.institution),
};

async function entities(folder, name) {
  return {
    rows: (await load(folder)).map(([page, title, outputs, open]) => ({ page, title, outputs, share: open })),
    columns: [
      titleColumn(name, (row) => link(folder, row.page, row.title)),
      { name: t.outputs, value: (row) => row.outputs },
      { name: t.open_share, value: (row) => row.share, digits: 1 },
    ],
    sort: 1,
  };
}

function sortAndRank(rows, column, ascending) {
  const compare = column.text ? collator.compare : (a, b) => (a ?? -1) - (b ?? -1);
  // A score on too few articles sorts after all others, whichever way they run, and none after that.
  const last = (row) => (!column.isScore ? 0 : column.value(row) == null ? 2 : Number(row.few));
  rows.sort((a, b) => last(a) - last(b) || (ascending ? 1 : -1) * compare(column.value(a), column.value(b)));
  if (!column.isScore || ascending) return;
  rows.forEach((row, n) => {
    if (last(row) || row.open) return;
    row.rank = n && column.value(rows[n - 1]) === column.value(row) ? rows[n - 1].rank : n + 1;
  });
}

const searchable = new Map();

function matching(rows, query) {
  const words = plain(query).split(/\s+/).filter(Boolean);
  if (!words.length) return rows;
  return rows.filter((row) => {
    const key = `${row.title} ${row.issn ?? ""} ${row.page ?? ""}`;
    if (!searchable.has(key)) searchable.set(key, plain(key));
    return words.every((word) => searchable.get(key).includes(word));
  });
}

let draws = 0;

async function draw() {
  const mine = ++draws;
  const tabs = [...document.querySelectorAll("nav button")].map((tab) => tab.dataset.view);
  const name = tabs.includes(state.get("view")) ? state.get("view") : tabs[0];
  for (const tab of document.querySelectorAll("nav button")) tab.ariaCurrent = tab.dataset.view === name;
  if (byId("table").dataset.view !== name) {
    for (const select of document.querySelectorAll("select")) select.parentElement.hidden = true;
  }
  const view = await views[name]();
  if (mine !== draws) return;

  const [by, direction] = (state.get("sort") ?? "").split("-");
  const sorted = by && view.columns[by] ? Number(by) : view.sort;
  const ascending = direction === "up";
  sortAndRank(view.rows, view.columns[sorted], ascending);
  const rows = matching(view.rows, byId("search").value);
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_ROWS));
  const page = Math.min(Math.max(Number(state.get("page")) || 0, 0), pages - 1);
  const shown = rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);

  const heading = (column) => {
    const position = view.columns.indexOf(column);
    if (position < 0) return element("th", {}, column.name);
    const up = position === sorted ? !ascending : column.text;
    const onclick = () => go({ sort: `${position}-${up ? "up" : "down"}`, page: "" });
    const ariaSort = position !== sorted ? null : ascending ? "ascending" : "descending";
    return element("th", { ariaSort }, element("button", { type: "button", onclick }, column.name));
  };
  const rank = name === "ranking" && site.hasRanks ? [{ name: "#", value: (row) => row.rank }] : [];
  byId("table").replaceChildren(table([...rank, ...view.columns], shown, heading));
  byId("table").dataset.view = name;
  Object.assign(byId("notice"), { hidden: !view.notice, textContent: view.notice || "" });
  byId("legend").hidden = name !== "ranking";
  const first = page * PAGE_ROWS;
  byId("count").textContent = rows.length
    ? `${format(first + 1)}–${format(first + shown.length)} / ${format(rows.length)}` : t.nothing;
  Object.assign(byId("previous"), { disabled: page === 0, onclick: () => go({ page: page - 1 }) });
  Object.assign(byId("next"), { disabled: page === pages - 1, onclick: () => go({ page: page + 1 }) });
}

function go(changes) {
  setState(changes);
  draw();
}

for (const tab of document.querySelectorAll("nav button")) {
  tab.onclick = () => {
    byId("search").value = "";
    go({ view: tab.dataset.view, sort: "", page: "", search: "" });
  };
}
byId("search").value = state.get("search") ?? "";
redrawOnChoice(draw);
