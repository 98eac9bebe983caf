// A sortable table that draws its rows a page at a time.

import { button, el, empty, fill, paged } from "./dom.js";
import { csvButton } from "./download.js";
import { rovingFocus } from "./focus.js";
import { onChange, rememberFilters, state } from "./state.js";
import { number } from "./text.js";

const collator = new Intl.Collator("en", { numeric: true });

function cellOf({ cell, value, numeric }, row) {
  if (cell) return cell(row);
  return numeric && value(row) != null ? number(value(row)) : value(row);
}

/** Rows without a value come last in both directions. */
function sortedRows(rows, column, sign) {
  const compare = column.numeric ? (a, b) => a - b : collator.compare;
  const isBlank = (value) => value == null || value === "";
  return rows
    .map((row) => [column.value(row), row])
    .sort(([a], [b]) => isBlank(a) - isBlank(b) || sign * compare(a, b))
    .map(([, row]) => row);
}

/**
 * Columns are {title, value(row), cell(row), numeric, minor, hint, csv}; `minor` ones are hidden on a phone.
 * A table with a `name` keeps its order in the address and can be downloaded. There `csv`, an object of functions
 * by heading, replaces a column's title and value. Returns the element, with `show(rows)` and `mark(isCurrent)`.
 */
export function table(allColumns, { first = 100, name } = {}) {
  const columns = allColumns.filter(Boolean);
  const node = el("div.table");
  const filter = `sort-${name}`;
  const updateTabStops = rovingFocus(node, "tbody tr");
  let [rows, isCurrent, drawn] = [[], () => false, new Map()];
  let order = state.filters[filter] ?? ""; // "asc:" or "desc:", and a column's title

  const directionOf = ({ title }) => ({ [`asc:${title}`]: "ascending", [`desc:${title}`]: "descending" })[order];

  function sortBy(column) {
    const descending = directionOf(column) ? directionOf(column) === "ascending" : column.numeric;
    order = `${descending ? "desc" : "asc"}:${column.title}`;
    if (name) rememberFilters({ [filter]: order });
    draw();
    node.querySelector("[aria-sort] button").focus();
  }

  function sorted() {
    const column = columns.find(directionOf);
    return column ? sortedRows(rows, column, directionOf(column) === "ascending" ? 1 : -1) : rows;
  }

  function csvRows() {
    const fields = columns.flatMap(({ title, value, csv }) => (csv ? Object.entries(csv) : [[title, value]]));
    return [fields.map(([title]) => title), ...sorted().map((row) => fields.map(([, value]) => value(row)))];
  }

  const classes = (column) => (column.numeric ? ".numeric" : "") + (column.minor ? ".minor" : "");

  function heading(column) {
    const attributes = { scope: "col", "aria-sort": directionOf(column), title: column.hint };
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
    const grid = el("div.scroller", el("table", el("thead", el("tr", columns.map(heading))), body));
    fill(node, grid, more, name && csvButton(name, csvRows));
    updateTabStops();
  }

  if (name) {
    onChange(() => {
      if (order === (state.filters[filter] ?? "")) return;
      order = state.filters[filter] ?? "";
      draw();
    });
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
