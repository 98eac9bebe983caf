// Saves files: any blob, and tables as CSV.

import { data } from "./data.js";
import { button, el } from "./dom.js";

const FORMULA = /^(\s*[=+\-@]|[\t\r])/; // as in storage/formatting.py

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: `${data.title} - ${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Text is always quoted, as some spreadsheets also split at semicolons, and never runs as a formula. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** `getRows` gives the headings and then the rows. The byte order mark makes Excel read the file as UTF-8. */
export function csvButton(name, getRows) {
  function saveCsv() {
    const lines = getRows().map((row) => `${row.map(csvCell).join(",")}\r\n`);
    saveFile(new Blob(["\ufeff", ...lines], { type: "text/csv" }), `${name}.csv`);
  }
  const node = button(".more.csv", saveCsv, "Download CSV");
  node.ariaLabel = `Download CSV of the ${name}`;
  return node;
}
