// What the search box finds: things whose text holds every word typed.

import { state } from "./state.js";
import { folded } from "./text.js";

const texts = new WeakMap();

const hasWords = (text) => state.words.every((word) => text.includes(word));

/** `describe` lists a thing's texts; it is asked once. */
export function matches(thing, describe = describeSelectable) {
  if (!state.words.length) return true;
  if (!texts.has(thing)) texts.set(thing, folded(describe(thing).join(" ")));
  return hasWords(texts.get(thing));
}

function describeSelectable({ label, key, keywords, path = [], details = {} }) {
  const own = [details.site, details.title, details.summary, details.phrases, details.class, details.columns];
  return [label, key, keywords, ...own, ...path.map((cluster) => cluster.label)];
}

/** The matching things, those that match by name first. */
export function found(things) {
  if (!state.words.length) return things;
  const [named, others] = [[], []];
  for (const thing of things) if (matches(thing)) (hasWords(folded(thing.label)) ? named : others).push(thing);
  return named.concat(others);
}

export const holdsMatch = (cluster) => matches(cluster) || cluster.members.some((member) => matches(member));
