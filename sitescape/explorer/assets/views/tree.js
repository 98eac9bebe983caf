// The community tree: open a community to see its subcommunities, and at the lowest level its members.

import { bar, el, empty, fill, paged } from "../dom.js";
import { csvButton } from "../download.js";
import { filterMatches, containsMatch, memberCount } from "../search.js";
import { allClusters, countOf, topClusters } from "../model.js";
import { itemButton } from "../components.js";
import { state } from "../state.js";
import { phrases } from "../text.js";

const MAX_INITIALLY_OPEN = 60; // with no more subcommunities than this, the top level starts open

/** One community's row. Its contents are drawn when it is first opened. */
function branch(cluster, branches) {
  const below = el("div.below", { hidden: "" });
  const toggle = el("button.toggle", {
    type: "button",
    "aria-label": `Contents of ${cluster.label}`,
    "aria-expanded": false,
  });
  const line = el(
    "div.branch",
    toggle,
    el("div.name", itemButton(cluster), el("p.remark", phrases(cluster.keywords).slice(0, 6).join(" · "))),
    bar(cluster.size / topClusters[0].size, cluster.style.colour),
    el("span.figure", memberCount(cluster, countOf)),
  );
  function open(wanted) {
    if (wanted && !below.firstChild)
      fill(below, cluster.children.length ? clusterList(cluster.children, branches) : leaves(cluster));
    below.hidden = !wanted;
    toggle.setAttribute("aria-expanded", wanted);
  }
  toggle.onclick = () => open(below.hidden);
  branches.set(cluster, { line, open });
  return el("li", line, below);
}

const clusterList = (clusters, branches) =>
  el(
    "ul",
    clusters.filter(containsMatch).map((cluster) => branch(cluster, branches)),
  );

const leaves = (cluster) =>
  paged(filterMatches(cluster.members), (member) => el("li", itemButton(member)), { into: el("ul.leaves"), first: 24 });

const communityRows = () => [
  ["Community", "Part of", "Size", "Similarity", "Deviation", "Key phrases"],
  ...allClusters
    .filter(containsMatch)
    .map(({ label, parent, size, isim, deviation, keywords }) => [
      label,
      parent?.label,
      size,
      isim,
      deviation,
      keywords,
    ]),
];

export const treeView = {
  id: "communities",
  title: "Communities",
  caption: "Each community divides into narrower ones.",
  hint: "Open one to drill down to its members.",
  available: topClusters.length > 0,
  mount(body) {
    const tree = el("div.tree");
    body.append(tree, csvButton("communities", communityRows));
    const branches = new Map();
    return ({ searched }) => {
      if (searched) {
        branches.clear();
        fill(tree, clusterList(topClusters, branches));
        if (!branches.size) fill(tree, empty());
        const tops = [...branches];
        const parts = tops.flatMap(([cluster]) => cluster.children.filter(containsMatch));
        if (parts.length <= MAX_INITIALLY_OPEN) for (const [, { open }] of tops) open(true);
      }
      const path = state.selection?.path ?? [];
      for (const cluster of path) branches.get(cluster)?.open(true);
      for (const [cluster, { line }] of branches) line.classList.toggle("current", cluster === path.at(-1));
      if (!tree.contains(document.activeElement)) branches.get(path.at(-1))?.line.scrollIntoView({ block: "nearest" });
    };
  },
};
