// Draws the chosen list of index.html. Only one page of rows is ever in the document.

const PAGE_ROWS = 50;
const lists = { ...journalLists, ...entityLists };
const tabs = [...document.querySelectorAll("nav button")];

function sortRows(rows, column, ascending) {
  const compare = column.compare ?? (column.text ? collator.compare : (a, b) => (a ?? -1) - (b ?? -1));
  // A score on too few articles sorts after all others, whichever way they run, and none after that.
  const last = (row) => (column.value(row) == null && !column.noneIsLeast ? 2 : Number(Boolean(column.isScore && row.few)));
  rows.sort((a, b) => (a.groupPlace ?? 0) - (b.groupPlace ?? 0) || last(a) - last(b)
    || (ascending ? 1 : -1) * compare(column.value(a), column.value(b)));
}

// The rows run from the highest score down.
function rankRows(rows, column) {
  rows.forEach((row, n) => {
    if (row.few || row.provisional || column.value(row) == null) return;
    row.place = n && column.value(rows[n - 1]) === column.value(row) ? rows[n - 1].place : n + 1;
  });
}

// Which rows the search keeps, and the journals that it finds beside them.
async function search(list, query) {
  if (!query.trim()) return { keeps: () => true, others: [] };
  if (!list.absence) {
    const matches = matcher(query);
    return { keeps: (row) => matches(row.text), others: [] };
  }
  const [found, journals] = await Promise.all([findJournals(query), load("journals")]);
  const listed = new Set(list.rows.map((row) => row.position));
  const others = [...found.values()].filter((journal) => !listed.has(journal.position));
  for (const journal of others) journal.page = journals[journal.position]?.[0];
  return { keeps: (row) => found.has(row.position), others };
}

function showRows(list, keeps, hasOthers) {
  const sortOf = (text) => [list.columns.find(({ key }) => key === text.split("-")[0]), text.endsWith("-up")];
  const [sorted, ascending] = [asked("sort"), list.sort].map(sortOf).find(([column]) => column);
  sortRows(list.rows, sorted, ascending);
  if (list.isRanked && sorted.isScore && !ascending) rankRows(list.rows, sorted);

  const rows = list.rows.filter(keeps);
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_ROWS));
  const page = Math.min(Math.max(parseInt(asked("page"), 10) || 0, 0), pages - 1);
  const first = page * PAGE_ROWS;
  const shown = rows.slice(first, first + PAGE_ROWS);

  const place = numberColumn("place", "#");
  const heading = (column) => {
    if (column === place) return element("th", {}, column.name);
    const up = column === sorted ? !ascending : column.text || column.isBestFirst;
    const onclick = () => go({ sort: `${column.key}-${up ? "up" : "down"}` });
    const ariaSort = column !== sorted ? null : ascending ? "ascending" : "descending";
    return element("th", { ariaSort }, element("button", { type: "button", onclick }, column.name));
  };
  const columns = list.isRanked ? [place, ...list.columns] : list.columns;
  byId("table").replaceChildren(...(shown.length ? [table(columns, shown, heading)] : []));
  tell("count", rows.length ? `${format(first + 1)}–${format(first + shown.length)} / ${format(rows.length)}`
    : !hasOthers && t.nothing);
  Object.assign(byId("previous"), { disabled: page === 0, onclick: () => go({ page: page - 1 }) });
  Object.assign(byId("next"), { disabled: page === pages - 1, onclick: () => go({ page: page + 1 }) });
}

function showOthers(list, others) {
  fill("others", [
    textColumn("title", t.journal, { cell: (row) => (row.page ? link(`journals/${row.page}`, row.title) : row.title) }),
    textColumn("reason", t.reason, { value: list.absence, minor: true }),
  ], others.slice(0, PAGE_ROWS));
  tell("more", others.length > PAGE_ROWS && say(t.more, { count: format(others.length - PAGE_ROWS) }));
}

let draws = 0;

async function draw() {
  const mine = ++draws;
  const choices = new Choices();
  const view = choices.pick("view", tabs.map((tab) => [tab.dataset.view, tab.textContent]));
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.view === view;
  if (byId("search").value !== asked("search")) byId("search").value = asked("search");
  // Earlier figures must not stand under the new choices, while these load or if they fail to.
  byId("list").ariaBusy = true;
  let list, found, failure;
  try {
    list = await lists[view](choices);
    found = await search(list, asked("search"));
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    failure = say(t.load_failed, { file: error.message });
  }
  if (mine !== draws) return;

  choices.show();
  tell("failure", failure);
  Object.assign(byId("list"), { ariaBusy: false, hidden: Boolean(failure) });
  byId("retry").hidden = !failure;
  byId("table").dataset.view = view;
  if (failure) {
    byId("table").replaceChildren();
    return;
  }
  tell("shown", joined(choices.summary, list.level));
  // Paper shows neither the tabs nor the search.
  tell("printed-as", joined(t[view], asked("search") && `${t.search}: ${asked("search")}`));
  tell("notice", list.notice);
  showRows(list, found.keeps, found.others.length > 0);
  showOthers(list, found.others);
  byId("legend").hidden = !list.legend || !byId("table").hasChildNodes();
  byId("terms").replaceChildren(...glossary(list.terms));
  document.title = joined(t[view], choices.summary, t.site_title);
}

function go(changes, isStep = true) {
  ask({ page: "", ...changes }, isStep);
  draw();
}

for (const tab of tabs) tab.onclick = () => go({ view: tab.dataset.view, sort: "", search: "" });
for (const select of document.querySelectorAll("select")) {
  // A category belongs to its level.
  select.oninput = () => go({ [select.id]: select.value, ...(select.id === "level" && { category: "" }) });
}
byId("search").oninput = () => go({ search: byId("search").value }, false);
byId("retry").onclick = draw;
addEventListener("popstate", draw);
draw();
