// The community tree: open a community to see its parts, and at last its members.

import { bar, el, empty, fill, paged } from "../dom.js";
import { found, holdsMatch, matches } from "../matching.js";
import { countOf, topClusters } from "../model.js";
import { pick } from "../parts.js";
import { state } from "../state.js";
import { number, phrases } from "../text.js";

const OPEN_AT_FIRST = 60; // with no more parts than this, the top level starts open

/** One community's line. What lies under it is drawn when it is first opened. */
function branch(cluster, branches) {
  const below = el("div.below", { hidden: "" });
  const toggle = el("button.toggle", {
    type: "button",
    "aria-label": `Parts of ${cluster.label}`,
    "aria-expanded": false,
  });
  const hits = state.words.length > 0 && `${number(cluster.members.filter((member) => matches(member)).length)} of `;
  const line = el(
    "div.branch",
    toggle,
    el("div.name", pick(cluster), el("p.remark", phrases(cluster.keywords).slice(0, 6).join(" · "))),
    bar(cluster.size / topClusters[0].size, cluster.style.colour),
    el("span.figure", hits, countOf(cluster.size)),
  );
  function open(wanted) {
    if (wanted && !below.firstChild)
      fill(below, cluster.children.length ? twigs(cluster.children, branches) : leaves(cluster));
    below.hidden = !wanted;
    toggle.setAttribute("aria-expanded", wanted);
  }
  toggle.onclick = () => open(below.hidden);
  branches.set(cluster, { line, open });
  return el("li", line, below);
}

const twigs = (clusters, branches) =>
  el(
    "ul",
    clusters.filter(holdsMatch).map((cluster) => branch(cluster, branches)),
  );

const leaves = (cluster) =>
  paged(found(cluster.members), (member) => el("li", pick(member)), { into: el("ul.leaves"), first: 24 });

export const treeView = {
  id: "communities",
  title: "Communities",
  caption: "Each community divides into narrower ones. Open one to drill down to its members.",
  available: topClusters.length > 0,
  mount(body) {
    const tree = body.appendChild(el("div.tree"));
    const branches = new Map();
    return ({ searched }) => {
      if (searched) {
        branches.clear();
        fill(tree, twigs(topClusters, branches));
        if (!branches.size) fill(tree, empty());
        const tops = [...branches];
        const parts = tops.flatMap(([cluster]) => cluster.children.filter(holdsMatch));
        if (parts.length <= OPEN_AT_FIRST) for (const [, { open }] of tops) open(true);
      }
      const path = state.selection?.path ?? [];
      for (const cluster of path) branches.get(cluster)?.open(true);
      for (const [cluster, { line }] of branches) line.classList.toggle("current", cluster === path.at(-1));
      if (!tree.contains(document.activeElement)) branches.get(path.at(-1))?.line.scrollIntoView({ block: "nearest" });
    };
  },
};
