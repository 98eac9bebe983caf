// Groups of people: their network, and each group's keywords.

import { data } from "../data.js";
import { bar, el, fill, paged } from "../dom.js";
import { csvButton } from "../download.js";
import { containsMatch, filterMatches } from "../search.js";
import { groups, people } from "../model.js";
import { itemButton } from "../components.js";
import { GraphCanvas } from "../graph-canvas.js";
import { pluralise } from "../text.js";

const FAINT_TIES = 1500;

function groupCard(group) {
  const heaviest = group.keywords[0]?.[1] || 1;
  const keywords = group.keywords
    .slice(0, 6)
    .map(([keyword, weight]) => el("div.line", keyword, bar(weight / heaviest, group.style.colour)));
  return el(
    "li",
    el("div.line", itemButton(group), el("span.figure", pluralise(group.size, "person", "people"))),
    keywords,
  );
}

const peopleRows = () => [
  ["Name", "Group", "Pages", "Keywords"],
  ...filterMatches(people).map(({ label, path, pages, keywords }) => [
    label,
    path[0].label,
    pages,
    keywords.join(", "),
  ]),
];

export const groupsView = {
  id: "groups",
  title: "Groups",
  caption: [
    "People are grouped by the keywords beside their names.",
    data.groups?.ties.length ? "Lines join those named on the same pages." : "",
    data.groups?.unmatched ? `${pluralise(data.groups.unmatched, "name")} matched no keyword.` : "",
  ].join(" "),
  available: people.length > 0,
  mount(body) {
    const most = people[0].pages || 1;
    const graph = new GraphCanvas({
      label: "Network of people",
      nodes: people,
      clusters: groups,
      weight: (person) => 0.5 * Math.sqrt((person.pages ?? 0.3) / most),
      linesOf: (person) => person.ties.map(({ other }) => ({ from: person, to: other, colour: "#333d49" })),
      faintLines: data.groups.ties.slice(0, FAINT_TIES).map(([one, other]) => [people[one], people[other]]),
    });
    const cards = el("div");
    body.append(graph.node, cards, csvButton("people", peopleRows));
    return ({ searched }) => {
      if (searched) fill(cards, paged(groups.filter(containsMatch), groupCard, { into: el("ul.cards") }));
      graph.update();
    };
  },
};
