// A sortable table that draws its rows a page at a time.

import { button, el, empty, fill, paged } from "./dom.js";
import { number } from "./text.js";

const collator = new Intl.Collator("en", { numeric: true });

function cellOf({ cell, value, numeric }, row) {
  if (cell) return cell(row);
  return numeric && value(row) != null ? number(value(row)) : value(row);
}

/**
 * Columns are {title, value(row), cell(row), numeric, minor, hint}; `minor` ones are hidden on a phone.
 * Returns the element, with `show(rows)` and `mark(isCurrent)`.
 */
export function table(allColumns, { first = 100 } = {}) {
  const columns = allColumns.filter(Boolean);
  const node = el("div.table");
  let [rows, order, isCurrent] = [[], null, () => false];
  let drawn = new Map();

  function sortBy(column) {
    order = { column, sign: order?.column === column ? -order.sign : column.numeric ? -1 : 1 };
    draw();
    node.querySelector("[aria-sort] button").focus();
  }

  function sorted() {
    if (!order) return rows;
    const { column, sign } = order;
    const compare = column.numeric ? (a, b) => (a ?? -1) - (b ?? -1) : (a, b) => collator.compare(a ?? "", b ?? "");
    return [...rows].sort((a, b) => sign * compare(column.value(a), column.value(b)));
  }

  const classes = (column) => (column.numeric ? ".numeric" : "") + (column.minor ? ".minor" : "");

  function heading(column) {
    const direction = order?.column === column ? (order.sign > 0 ? "ascending" : "descending") : null;
    const attributes = { scope: "col", "aria-sort": direction, title: column.hint };
    return el(
      `th${classes(column)}`,
      attributes,
      button("", () => sortBy(column), column.title),
    );
  }

  function line(row) {
    const cells = columns.map((column) => el(`td${classes(column)}`, [cellOf(column, row)]));
    return drawn.set(row, el(isCurrent(row) ? "tr.current" : "tr", cells)).get(row);
  }

  function draw() {
    drawn = new Map();
    if (!rows.length) return fill(node, empty());
    const [body, more] = paged(sorted(), line, { into: el("tbody"), first });
    fill(node, el("table", el("thead", el("tr", columns.map(heading))), body), more);
  }

  node.show = (newRows) => {
    rows = newRows;
    draw();
  };
  node.mark = (test) => {
    isCurrent = test;
    for (const [row, element] of drawn) element.classList.toggle("current", Boolean(test(row)));
  };
  return node;
}
