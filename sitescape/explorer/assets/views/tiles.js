// The tiling: a rectangle shared out among the communities by size, and again among their parts.

import { chart, literal } from "../chart.js";
import { mixed } from "../marks.js";
import { holdsMatch } from "../matching.js";
import { allClusters, clusters, countOf, topClusters } from "../model.js";
import { select, state } from "../state.js";
import { phrases, wrapped } from "../text.js";

const ROOT = "all";
const tileId = (cluster) => (cluster ? String(cluster.id) : ROOT);
const brokenLines = (text, width) => wrapped(text, width).map(literal).join("<br>");

/** A leaf's keywords, as many as its share of the picture has room for. */
function tileText(cluster, pixels) {
  const side = Math.sqrt(pixels);
  const words = phrases(cluster.keywords).filter((word) => word.toLowerCase() !== cluster.label.toLowerCase());
  const room = Math.max(0, Math.floor((side - 70) / 22));
  const name = `<b>${brokenLines(cluster.label, Math.max(10, side / 10))}</b>`;
  return [name, ...words.slice(0, Math.min(room, 8)).map(literal)].join("<br>");
}

function tiling(area) {
  const current = state.selection?.path?.at(-1);
  const opened = state.selection?.kind === "cluster" ? current.path.findLast((cluster) => cluster.children.length) : null;
  const total = topClusters.reduce((sum, cluster) => sum + cluster.size, 0);
  const each = (root, value) => [root, ...allClusters.map(value)];
  const shade = (cluster) => mixed(holdsMatch(cluster) ? cluster.style.colour : "#c8cdd3", 255, cluster.children.length ? 0.5 : 0.74);
  return {
    type: "treemap",
    ids: each(ROOT, tileId),
    parents: each("", (cluster) => tileId(cluster.parent)),
    values: each(total, (cluster) => cluster.size),
    labels: each("All communities", (cluster) => `<b>${literal(cluster.label)}</b>`),
    text: each("", (cluster) => tileText(cluster, (area * cluster.size) / (opened?.size ?? total))),
    hovertext: each("", (cluster) => `<b>${literal(cluster.label)}</b> · ${countOf(cluster.size)}<br>${brokenLines(cluster.keywords, 50)}`),
    level: tileId(opened),
    maxdepth: 3,
    branchvalues: "total",
    textinfo: "text",
    hoverinfo: "text",
    textfont: { color: "#141b24", size: 13 },
    pathbar: { visible: true, thickness: 26 },
    tiling: { pad: 3 },
    marker: {
      colors: each("#fff", shade),
      cornerradius: 4,
      pad: { t: 28, l: 4, r: 4, b: 4 },
      line: { color: each("#fff", (cluster) => (cluster === current ? "#141b24" : "#fff")), width: each(0, (cluster) => (cluster === current ? 2 : 0)) },
    },
  };
}

export const tilesView = {
  id: "tiles",
  title: "Tiles",
  caption: "A tile's area is the size of its community, and its words are the key phrases. Choose one to look inside.",
  available: topClusters.length > 1,
  mount(body) {
    function choose({ points: [{ id }] }) {
      const cluster = clusters.get(Number(id));
      select(cluster === state.selection ? cluster?.parent : cluster);
      return false; // the selection decides what is open, not Plotly
    }
    const picture = body.appendChild(chart("Tiling of the communities", { plotly_treemapclick: choose }));
    return () => picture.draw([tiling(picture.clientWidth * picture.clientHeight)], { uirevision: null });
  },
};
