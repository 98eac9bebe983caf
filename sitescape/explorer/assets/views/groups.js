// Groups of people: their network, and each group's keywords.

import { data } from "../data.js";
import { bar, el, fill, paged } from "../dom.js";
import { holdsMatch } from "../matching.js";
import { groups, people } from "../model.js";
import { pick } from "../parts.js";
import { Plane } from "../plane.js";
import { counted } from "../text.js";

const FAINT_TIES = 1500;

function groupCard(group) {
  const heaviest = group.keywords[0]?.[1] || 1;
  const keywords = group.keywords
    .slice(0, 6)
    .map(([keyword, weight]) => el("div.line", keyword, bar(weight / heaviest, group.style.colour)));
  return el("li", el("div.line", pick(group), el("span.figure", counted(group.size, "person", "people"))), keywords);
}

export const groupsView = {
  id: "groups",
  title: "Groups",
  caption: [
    "People are grouped by the keywords beside their names.",
    data.groups?.ties.length ? "Lines join those named on the same pages." : "",
    data.groups?.unmatched ? `${counted(data.groups.unmatched, "name")} met no keyword.` : "",
  ].join(" "),
  available: people.length > 0,
  mount(body) {
    const most = people[0].pages || 1;
    const plane = new Plane({
      label: "Network of people",
      nodes: people,
      clusters: groups,
      weight: (person) => 0.5 * Math.sqrt((person.pages ?? 0.3) / most),
      linesOf: (person) => person.ties.map(({ other }) => ({ from: person, to: other, colour: "#333d49" })),
      faintLines: data.groups.ties.slice(0, FAINT_TIES).map(([one, other]) => [people[one], people[other]]),
    });
    const cards = el("div");
    body.append(plane.node, cards);
    return ({ searched }) => {
      if (searched) fill(cards, paged(groups.filter(holdsMatch), groupCard, { into: el("ul.cards") }));
      plane.update();
    };
  },
};
