// Draws a list. Only one page of its rows is ever in the document. A list makes its choices, and gives:
//   rows, columns  a row has the `path` of its page
//   sort           the order that it starts in
// It may give a `notice`, more `terms`, a `level` that is no choice, `isRanked` to have its rows numbered,
// `absence(journal)` to say why a journal has no row, and `below()` for more to show.
import { asked, go, link } from "choices";
import { titleColumn } from "comparison";
import { findEntities, findJournals } from "search";
import { explained, numberColumn, table, textColumn } from "table";
import { csvButton, describePage } from "takeaway";
import { byId, collator, element, format, joined, notice, say, t } from "text";

const PAGE_ROWS = 50;

function sortRows(rows, column, ascending) {
  const compare = column.compare ?? (column.text ? collator.compare : (a, b) => (a ?? -1) - (b ?? -1));
  // A figure on too few works sorts after all others, whichever way they run, and none after that.
  const last = (row) => (column.value(row) == null ? 2 : Number(Boolean(column.marks?.(row).few)));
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

// Which rows the search keeps, and what else it finds. One organisation can employ, fund and publish.
async function search(list, query, view) {
  if (!query.trim()) return { keeps: () => true, others: [] };
  const [journals, entities] = await Promise.all([list.absence ? findJournals(query) : [], findEntities(query)]);
  const listed = new Set(list.rows?.map((row) => row.path));
  const found = new Set([...journals, ...entities].map((each) => each.path));
  const elsewhere = (entity) => (entity.view === view ? t.absent.other_country : [
    link("index", t[entity.view], { view: entity.view, search: query }), `: ${say(t.outputs_in_all, { count: format(entity.total) })}`]);
  const others = [
    ...journals.filter(({ path }) => !listed.has(path)).map((journal) => ({ ...journal, why: () => list.absence(journal) })),
    ...entities.filter(({ path }) => !listed.has(path)).map((entity) => ({ ...entity, why: () => elsewhere(entity) })),
  ];
  return { keeps: (row) => found.has(row.path), others };
}

async function turnTo(page) {
  await go({ page }, true);
  byId("shown")?.focus();
  byId("shown")?.scrollIntoView();
}

function rowsPart(list, keeps, hasOthers) {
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
    const onclick = () => go({ sort: `${column.key}-${up ? "up" : "down"}`, page: "" }, true);
    const ariaSort = column !== sorted ? null : ascending ? "ascending" : "descending";
    return element("th", { ariaSort }, element("button", { type: "button", onclick, dataset: { focus: `sort ${column.key}` } }, column.name));
  };
  const columns = list.isRanked ? [place, ...list.columns] : list.columns;
  const turn = (id, to) => element("button", { type: "button", id, disabled: to < 0 || to >= pages, onclick: () => turnTo(to) }, t[id]);
  const count = rows.length ? `${format(first + 1)}–${format(first + shown.length)} / ${format(rows.length)}` : !hasOthers && t.nothing;
  return {
    table: [
      element("div", { id: "table", className: "scroll" }, shown.length > 0 && table(columns, shown, heading)),
      element("div", { className: "pager" },
        turn("previous", page - 1), element("span", { id: "count", role: "status" }, count), turn("next", page + 1),
        rows.length > 0 && csvButton(t.view, columns, rows)),
    ],
    terms: explained(columns, shown, list.terms, "terms"),
  };
}

function othersPart(others, heading) {
  if (!others.length) return null;
  const why = textColumn("reason", t.reason, {
    minor: true, cell: (row) => row.why(), value: (row) => [row.why()].flat().map((part) => part.textContent ?? part).join(""),
  });
  return element("section", {},
    element("h2", {}, heading),
    element("div", { id: "others" }, table([titleColumn(t.name), why], others.slice(0, PAGE_ROWS))),
    others.length > PAGE_ROWS && element("p", { id: "more" }, say(t.more, { count: format(others.length - PAGE_ROWS) })));
}

// Gives a function that draws it.
export async function prepareList(list, choices, view) {
  const { keeps, others } = await search(list, asked("search"), view);
  return () => {
    const searched = asked("search") && `${t.search}: ${asked("search")}`;
    document.title = joined(t[view], choices.summary, t.site_title);
    describePage(joined(t[view], choices.summary, list.level, list.rows && searched));
    const rows = list.rows && rowsPart(list, keeps, others.length > 0);
    return [
      // Paper shows neither the tabs nor the search.
      element("p", { id: "printed-as" }, joined(t[view], searched)),
      element("h1", { id: "shown", tabIndex: -1 }, joined(choices.summary, list.level) || t[view]),
      notice(list.notice, "notice"),
      rows?.table,
      othersPart(others, list.rows ? t.others : t.add_to_comparison),
      rows?.terms,
      list.below?.(),
    ];
  };
}
