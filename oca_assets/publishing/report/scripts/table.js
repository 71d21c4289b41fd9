// Tables. A column is { key, name, value(row) } and may have:
//   cell(row, rows)  what to show, in place of the value
//   digits           the decimals of a number
//   text             true if its values are words
//   minor            true if a phone shows it beneath the row's main figures
//   under(rows)      something to show beneath its name
// A row with a `group` stands under that heading.

const numberColumn = (key, name, more) => ({ key, name, value: (row) => row[key], ...more });
const textColumn = (key, name, more) => numberColumn(key, name, { text: true, ...more });
const shareColumn = (key, name, more) => numberColumn(key, name, { digits: 1, minor: true, ...more });
const yearColumn = textColumn("year", t.year, { value: (row) => String(row.year) });

function table(columns, rows, heading = (column) => element("th", {}, column.name)) {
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
    const content = column.cell ? column.cell(row, rows) : column.text ? value : format(value, column.digits);
    const cell = styled(element("td", {}, content), column);
    cell.dataset.name = column.name;
    cell.classList.toggle("blank", value == null || value === "" || (value === 0 && !column.digits));
    return cell;
  };
  const lines = rows.flatMap((row, n) => [
    row.group && row.group !== rows[n - 1]?.group && element("tr", { className: "group" },
      element("th", { colSpan: columns.length, scope: "rowgroup" }, row.group)),
    element("tr", {}, ...columns.map((column) => body(column, row))),
  ]);
  return element("table", {},
    element("thead", {}, element("tr", {}, ...columns.map(head))), element("tbody", {}, ...lines));
}

// A part of a page is left out where it has no rows.
function fill(id, columns, rows) {
  byId(id).replaceChildren(...(rows.length ? [table(columns, rows)] : []));
  byId(id).closest("section").hidden = !rows.length;
}
