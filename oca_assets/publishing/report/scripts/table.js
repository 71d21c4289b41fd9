// Tables. A column is { key, name, value(row) } and may have:
//   cell(row, rows)  what to show, in place of the value
//   fields           [name, value(row)] pairs that stand for it in a file
//   digits           the decimals of a number, and `landmarks` that rounding must not reach
//   marks(row)       whether its figure rests on `few` works or is `provisional`
//   meaning          what its name means
//   text             true if its values are words
//   minor            true if a phone shows it beneath the row's main figures
//   under(rows)      something to show beneath its name
// A row with a `group` stands under that heading.
import site from "site";
import { asLine, csvButton, fieldsOf } from "takeaway";
import { element, format, glossary, say, t } from "text";

export const numberColumn = (key, name, more) => ({ key, name, value: (row) => row[key], ...more });
export const textColumn = (key, name, more) => numberColumn(key, name, { text: true, ...more });
export const yearColumn = textColumn("year", t.year, { value: (row) => String(row.year) });

export const unfinished = (year) => site.releaseYear && year >= site.releaseYear && t.unfinished_year;

// A percentage of the row's count `of`.
export const shareColumn = (key, name, of, more) => numberColumn(key, name, {
  digits: 1, landmarks: [0, 100], minor: true, fewMeans: t.few_outputs,
  marks: (row) => ({ few: row[of] < site.minimum, provisional: unfinished(row.year) }),
  ...more,
});

export function marked({ few, provisional }, text, more = [], fewMeans = t.few) {
  const className = ["figure", few && "few", provisional && "open"].filter(Boolean).join(" ");
  const title = [few && fewMeans, provisional].filter(Boolean).join("; ");
  const marks = (few ? "†" : "") + (provisional ? "○" : "");
  return element("span", { className, title }, element("b", {}, marks ? `${text} ${marks}` : text), more);
}

function contentOf(column, row, rows) {
  if (column.cell) return column.cell(row, rows);
  const value = column.value(row);
  if (column.text) return value;
  const text = format(value, column.digits, column.landmarks);
  const marks = (value != null && column.marks?.(row)) || {};
  return marks.few || marks.provisional ? marked(marks, text, [], column.fewMeans) : text;
}

export function table(columns, rows, heading = (column) => element("th", {}, column.name)) {
  const fields = fieldsOf(columns, rows);
  const styled = (cell, column) => {
    cell.classList.add(column.text ? "text" : "number", column.minor ? "minor" : "major");
    cell.dataset.key = column.key;
    return cell;
  };
  const head = (column) => {
    const cell = styled(heading(column), column);
    cell.scope = "col";
    if (column.under) cell.append(column.under(rows));
    return cell;
  };
  const body = (column, row) => {
    const value = column.value(row);
    const cell = styled(element("td", { dataset: { name: column.name } }, contentOf(column, row, rows)), column);
    cell.classList.toggle("blank", value == null || value === "" || (value === 0 && !column.digits));
    return cell;
  };
  const line = (values, cells) => element("tr", { dataset: { line: asLine(values) } }, cells);
  const lines = rows.flatMap((row, n) => [
    row.group && row.group !== rows[n - 1]?.group && element("tr", { className: "group" },
      element("th", { colSpan: columns.length, scope: "rowgroup" }, row.group)),
    line(fields.map(([, value]) => value(row)), columns.map((column) => body(column, row))),
  ]);
  return element("table", {},
    element("thead", {}, line(fields.map(([name]) => name), columns.map(head))), element("tbody", {}, lines));
}

// The marks that these rows have, and what the columns mean.
export function explained(columns, rows, terms = [], id = "") {
  const marks = columns.flatMap((column) => rows.filter((row) => column.value(row) != null).map((row) => (
    { fewMeans: column.fewMeans ?? t.few, ...column.marks?.(row) })));
  const legend = (className, sign, texts) => [...new Set(texts)].filter(Boolean).map((text) => element("span", { className }, `${sign} ${text}`));
  return [
    element("p", { className: "legend" },
      legend("few", "†", marks.map(({ few, fewMeans }) => few && fewMeans)), legend("open", "○", marks.map(({ provisional }) => provisional))),
    glossary([...columns.filter(({ meaning }) => meaning).map(({ name, meaning }) => [name, meaning]), ...terms], id),
  ];
}

// A table with its button and its terms. `total` is the number of rows that the data was cut from.
// Only the first `most` show until the reader asks for all.
export function tableBlock(id, title, columns, rows, { total = rows.length, most = rows.length, terms } = {}) {
  if (!rows.length) return [];
  const holder = element("div", { id, className: "scroll", tabIndex: -1 }, table(columns, rows.slice(0, most)));
  const showAll = (event) => {
    holder.replaceChildren(table(columns, rows));
    holder.focus({ preventScroll: true });
    event.target.remove();
  };
  const cut = total > rows.length && say(t.largest_of, { count: format(rows.length), total: format(total) });
  return [
    holder,
    element("p", { className: "below" },
      cut && element("span", {}, cut),
      rows.length > most && element("button", { type: "button", onclick: showAll }, say(t.show_all, { count: format(rows.length) })),
      csvButton(cut ? `${title} (${cut})` : title, columns, rows)),
    ...explained(columns, rows, terms),
  ];
}

// A part of a page is left out where it has nothing.
export const section = (heading, ...parts) => (
  parts.flat().some(Boolean) ? element("section", {}, element("h2", {}, heading), parts.flat()) : null);
export const sideBySide = (className, ...parts) => element("div", { className: `columns ${className}` }, parts);
