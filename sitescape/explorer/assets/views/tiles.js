// The tiling: a rectangle shared out among the communities by size, and again among their parts.

import { chart, literal } from "../chart.js";
import { button, el, fill } from "../dom.js";
import { mixed } from "../marks.js";
import { holdsMatch } from "../matching.js";
import { allClusters, clusters, countOf, topClusters } from "../model.js";
import { pick } from "../parts.js";
import { select, state } from "../state.js";
import { phrases, wrapped } from "../text.js";

const ROOT = "all";
const tileId = (cluster) => (cluster ? String(cluster.id) : ROOT);
const isDivided = (cluster) => cluster.children.length > 0;
const brokenLines = (text, width) => wrapped(text, width).map(literal).join("<br>");

/** A leaf's keywords, as many as its share of the picture has room for. */
function tileText(cluster, pixels) {
  const side = Math.sqrt(pixels);
  const words = phrases(cluster.keywords).filter((word) => !cluster.label.toLowerCase().includes(word.toLowerCase()));
  const room = Math.max(0, Math.floor((side - 70) / 22));
  const fitting = words.filter((word) => word.length < side / 8);
  const name = `<b>${brokenLines(cluster.label, Math.max(10, side / 10))}</b>`;
  return [name, ...fitting.slice(0, Math.min(room, 6)).map(literal)].join("<br>");
}

function tiling(opened, area) {
  const current = state.selection?.path?.at(-1);
  const total = topClusters.reduce((sum, cluster) => sum + cluster.size, 0);
  const each = (root, value) => [root, ...allClusters.map(value)];
  const shade = (cluster) =>
    mixed(
      holdsMatch(cluster) ? cluster.style.colour : "#c8cdd3",
      255,
      isDivided(cluster) && cluster.parent === opened ? 0.55 : 0.8,
    );
  return {
    type: "treemap",
    ids: each(ROOT, tileId),
    parents: each("", (cluster) => tileId(cluster.parent)),
    values: each(total, (cluster) => cluster.size),
    labels: each("All communities", (cluster) => `<b>${literal(cluster.label)}</b>`),
    text: each("", (cluster) => tileText(cluster, (area * cluster.size) / (opened?.size ?? total))),
    hovertext: each(
      "",
      (cluster) =>
        `<b>${literal(cluster.label)}</b> · ${countOf(cluster.size)}<br>${brokenLines(cluster.keywords, 50)}`,
    ),
    level: tileId(opened),
    maxdepth: 3,
    branchvalues: "total",
    textinfo: "text",
    hoverinfo: "text",
    textposition: "middle center",
    textfont: { color: "#141b24", size: 13 },
    pathbar: { visible: false },
    tiling: { pad: 3 },
    marker: {
      colors: each("#fff", shade),
      cornerradius: 4,
      pad: { t: 28, l: 4, r: 4, b: 4 },
      line: {
        color: each("#fff", (cluster) => (cluster === current ? "#141b24" : "#fff")),
        width: each(0, (cluster) => (cluster === current ? 2 : 0)),
      },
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
    const [trail, picture] = [el("p.trail"), chart("Tiling of the communities", { plotly_treemapclick: choose })];
    body.append(trail, picture);
    return () => {
      const opened = state.selection?.kind === "cluster" ? state.selection.path.findLast(isDivided) : undefined;
      fill(trail, opened && [button(".more", () => select(null), "‹ All communities"), opened.path.map(pick)]);
      picture.draw([tiling(opened, picture.clientWidth * picture.clientHeight)], { uirevision: null });
    };
  },
};
