// The Key concepts view: the concepts that best summarise the tree or the ontology, with their scores.

import { data } from "../data.js";
import { el, fill } from "../dom.js";
import { containsMatch, matches } from "../search.js";
import { clusters, countOf } from "../model.js";
import { itemButton } from "../components.js";
import { state } from "../state.js";
import { table } from "../table.js";
import { capitalise, pluralise, phrases } from "../text.js";

const CRITERIA = [
  ["name_simplicity", "Simple name", "How short and plain its name is"],
  ["basic_level", "Basic level", "How near it is to the middle of the tree, where everyday categories lie"],
  ["global_density", "Density", "How richly it is described"],
  ["local_density", "Local density", "Its density relative to that of its neighbours"],
  ["global_popularity", "Popularity", "How common its name is"],
  ["local_popularity", "Local popularity", "Its popularity relative to that of its neighbours"],
  ["coverage", "Coverage", "How much of the tree it covers"],
];

const concepts = (data.concepts ?? []).map((row) => ({ ...row, cluster: clusters.get(row.cluster_id) }));

const conceptName = ({ cluster, label }) => (cluster ? itemButton(cluster) : el("span.plain", capitalise(label)));
const conceptMatches = (row) => matches(row, () => [row.label]) || Boolean(row.cluster && containsMatch(row.cluster));

/** A concept with the key concepts under it. */
function outline(concept, shown) {
  const narrower = shown.filter((other) => other.parent === concept.concept);
  const size = concept.cluster
    ? countOf(concept.cluster.size)
    : concept.descendants > 0 && pluralise(concept.descendants, "kind");
  const line = el("div.line", conceptName(concept), el("span.figure", size));
  const topPhrases = phrases(concept.cluster?.keywords).slice(0, 4).join(" · ");
  return el(
    "li",
    line,
    el("p.remark", topPhrases),
    narrower.length > 0 &&
      el(
        "ul",
        narrower.map((other) => outline(other, shown)),
      ),
  );
}

const criterionColumn = ([name, title, hint]) => ({
  title,
  hint,
  numeric: true,
  minor: true,
  value: (row) => row[name],
  cell: (row) => el("span.heat", { style: `--heat:${Math.min(1, row[name])}` }, row[name].toFixed(2)),
});

const SCORE_COLUMNS = [
  { title: "Rank", value: (row) => row.rank },
  { title: "Concept", value: (row) => row.cluster?.label ?? row.label, cell: conceptName },
  { title: "Score", numeric: true, value: (row) => row.score, cell: (row) => el("strong", row.score.toFixed(2)) },
  ...CRITERIA.map(criterionColumn),
];

export const conceptsView = {
  id: "concepts",
  title: "Key concepts",
  caption: "The concepts that best summarise the hierarchy, with narrower ones under broader ones, and their scores.",
  available: concepts.length > 0,
  mount(body) {
    const summary = el("ul.cards.outline");
    const scores = table(SCORE_COLUMNS, { name: "concepts" });
    const meanings = CRITERIA.map(([, title, hint]) => el("p.remark", el("strong", `${title}: `), `${hint}.`));
    body.append(summary, scores, el("div.minor", meanings));
    return ({ searched }) => {
      if (searched) {
        const shown = concepts.filter(conceptMatches);
        const broadest = shown.filter((row) => !shown.some((other) => other.concept === row.parent));
        fill(
          summary,
          broadest.map((concept) => outline(concept, shown)),
        );
        scores.show(shown);
      }
      scores.mark((row) => row.cluster && state.selection?.path?.includes(row.cluster));
    };
  },
};
