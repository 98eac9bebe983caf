// The search results that the panel shows.

import { itemRow, listing } from "./components.js";
import { empty } from "./dom.js";
import { PLURAL, allClusters, groups, people, profiles } from "./model.js";
import { filterMatches, matchRank } from "./search.js";
import { state } from "./state.js";
import { number } from "./text.js";

/** {heading, hits} for each kind of item that has any, the kind with the closest match first. */
const resultLists = () =>
  Object.entries({ [PLURAL]: profiles, Communities: allClusters, People: people, Groups: groups })
    .map(([heading, items]) => ({ heading, hits: filterMatches(items) }))
    .filter(({ hits }) => hits.length)
    .sort((a, b) => matchRank(a.hits[0]) - matchRank(b.hits[0]));

export const bestResult = () => (state.words.length ? resultLists()[0]?.hits[0] : undefined);

export function searchResults() {
  const draw = (item) => itemRow(item, null, item.path?.findLast((cluster) => cluster !== item)?.label);
  const lists = resultLists().map(({ heading, hits }) =>
    listing(`${heading} · ${number(hits.length)}`, hits, { draw }),
  );
  return lists.length ? lists : empty(`No name or phrase matches “${state.query}”.`);
}
