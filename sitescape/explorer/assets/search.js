// Search: an item matches if its text contains every word of the query. The closer matches come first.

import { state } from "./state.js";
import { foldText, wordsOf } from "./text.js";

const texts = new WeakMap();
const names = new WeakMap();

/** Each text has a space before and after every word, so that a whole word is found like any substring. */
const spaced = (text) => ` ${foldText(text)} `;

function textOf(item, describe) {
  if (!texts.has(item)) texts.set(item, spaced(describe(item).join(" ")));
  return texts.get(item);
}

function nameOf(item) {
  if (!names.has(item)) names.set(item, spaced(item.label));
  return names.get(item);
}

function describeSelectable({ kind, label, key, keywords, path = [], details = {} }) {
  const own = [details.site, details.title, details.summary, details.phrases, details.class];
  const cells = (details.columns ?? []).map(([, value]) => value);
  return [label, kind === "profile" ? key : "", keywords, ...own, ...cells, ...path.map((cluster) => cluster.label)];
}

/** `describe` lists an item's texts; the result is cached. */
export function matches(item, describe = describeSelectable) {
  if (!state.words.length) return true;
  const text = textOf(item, describe);
  return state.words.every((word) => text.includes(word));
}

/** How a matching item matches, from 0 for its exact name to 7 for a part of a word in its text. */
export function matchRank(item) {
  const [name, text, phrase] = [nameOf(item), textOf(item, describeSelectable), ` ${state.words.join(" ")} `];
  const has = (within, before, after) => state.words.every((word) => within.includes(before + word + after));
  if (name === phrase) return 0;
  if (name.startsWith(phrase)) return 1;
  if (has(name, " ", " ")) return 2;
  if (item.kind === "profile" && text.includes(phrase) && spaced(item.key) === phrase) return 3;
  if (has(name, " ", "")) return 4;
  if (has(text, " ", " ")) return 5;
  return has(name, "", "") ? 6 : 7;
}

/** The matching items, the closest first. Among names that begin with the query, the shortest is the closest. */
export function filterMatches(items) {
  if (!state.words.length) return items;
  const closeness = (item) => {
    const rank = matchRank(item);
    return rank === 1 ? 2 - 1 / wordsOf(item.label).length : rank;
  };
  return items
    .filter((item) => matches(item))
    .map((item) => [closeness(item), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

export const containsMatch = (cluster) => matches(cluster) || cluster.members.some((member) => matches(member));

/** "8" without a search, and "1 of 8" with one, so that a search never changes a count silently. */
export const matchCount = (shown, total, format) =>
  state.words.length ? `${shown.toLocaleString("en")} of ${format(total)}` : format(total);

/** A cluster's size, and how many of its members match the search. */
export const memberCount = ({ members, size }, format) =>
  matchCount(state.words.length && members.filter((member) => matches(member)).length, size, format);
