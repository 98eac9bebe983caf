// The Changes view: the digest of the latest refresh, and the dated findings of earlier ones.

import { data } from "../data.js";
import { el, empty, fill, paged, webLink } from "../dom.js";
import { csvButton } from "../download.js";
import { matches } from "../search.js";
import { profileOfSite } from "../model.js";
import { figures, siteButton } from "../components.js";
import { state } from "../state.js";
import { capitalise, formatDate, formatDateTime, number } from "../text.js";

const FIRST_LINES = 6;

/** A line before and after, with the words between their common start and end marked. */
function edit([before, after]) {
  const [was, now] = [before, after].map((line) => line.split(/(\s+)/));
  const shorter = Math.min(was.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && was[head] === now[head]) head++;
  while (head + tail < shorter && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const side = (title, tag, words) => {
    const end = words.length - tail;
    const marked = [words.slice(0, head).join(""), el(tag, words.slice(head, end).join("")), words.slice(end).join("")];
    return el("p.edit", el("span.remark", title), el("span", marked));
  };
  if (!before || !after) return before ? side("Removed", "del", was) : side("Added", "ins", now);
  return [side("Before", "del", was), side("After", "ins", now)];
}

function entry([site, url, remark, edits, foundAt, kind]) {
  const lines = paged(edits, (pair) => el("div", edit(pair)), { into: el("div"), first: FIRST_LINES, step: Infinity });
  const what = el("div", lines, remark && el("p", remark), url && el("p.remark", webLink(url)));
  const when = foundAt && el("p.remark", el("time", { dateTime: foundAt }, formatDate(foundAt)), ` · ${kind}`);
  const row = el("li.entry", el("div", site && siteButton(site), when), what);
  row.profile = profileOfSite(site);
  return row;
}

const matchingEntries = (entries) =>
  entries.filter((row) => matches(row, () => [...row.flat(2), profileOfSite(row[0])?.label]));

/** One row for each changed line, and one for an entry without lines. */
const changeRows = () => [
  ["Found", "Kind", "Site", "Page", "Remark", "Before", "After"],
  ...[...data.changes.parts, data.changes.history].flatMap(([heading, , entries]) =>
    matchingEntries(entries).flatMap(([site, url, remark, edits, foundAt = data.changes.finished_at, kind = heading]) =>
      (edits.length ? edits : [["", ""]]).map((pair) => [foundAt.slice(0, 10), kind, site, url, remark, ...pair]),
    ),
  ),
];

function changeLists() {
  const lists = [...data.changes.parts, data.changes.history].map(([heading, total, entries]) => {
    const shown = matchingEntries(entries);
    const count = shown.length < total ? `${number(shown.length)} of ${number(total)}` : number(total);
    return (
      shown.length > 0 && [
        el("h2.part", heading, el("span.figure", count)),
        paged(shown, entry, { into: el("ul"), first: 10 }),
      ]
    );
  });
  return state.words.length && !lists.some(Boolean) ? empty() : lists;
}

export const changesView = {
  id: "changes",
  title: "Changes",
  caption:
    data.changes &&
    `Changes found by the refresh of ${formatDateTime(data.changes.finished_at)}. ` +
      `It checked ${number(data.changes.checked)} of ${number(data.changes.known)} known pages.`,
  available: Boolean(data.changes),
  mount(body) {
    const { parts, warnings, has_news: hasNews } = data.changes;
    const lists = el("div.entries");
    body.append(...warnings.map((warning) => el("p.warning", `${capitalise(warning)}.`)));
    body.append(
      hasNews
        ? figures(parts.map(([heading, total]) => [number(total), heading]))
        : empty("The latest refresh found no change."),
      lists,
      csvButton("changes", changeRows),
    );
    return ({ searched }) => {
      if (searched) fill(lists, changeLists());
      for (const row of lists.querySelectorAll(".entry"))
        row.classList.toggle("current", row.profile === (state.selection ?? false));
    };
  },
};
