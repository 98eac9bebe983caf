// The map: similar profiles lie close together.

import { clamp } from "../camera.js";
import { data } from "../data.js";
import { el, fill } from "../dom.js";
import { extension } from "../extension.js";
import { MEASURE } from "../glossary.js";
import { swatch } from "../markers.js";
import { countOf, linked, profiles, similarTo, topClusters } from "../model.js";
import { GraphCanvas } from "../graph-canvas.js";
import { rememberFilters, state } from "../state.js";
import { number } from "../text.js";

const INITIAL_LIMIT = 10_000;
const FAINT_LINKS = 600; // more would hide the map
const SIMILAR_LINES = 5;
const LINES = {
  in: { title: "Linked from", colour: "#0b62a4", arrow: true },
  out: { title: "Links to", colour: "#c2570c", arrow: true },
  similar: { title: "Similar", colour: "#333d49", dashed: true },
};

const placed = profiles.filter((profile) => profile.x != null);

const mapLines = (profile) => [
  ...similarTo(profile)
    .slice(0, SIMILAR_LINES)
    .map(({ other }) => ({ from: profile, to: other, ...LINES.similar })),
  ...linked(profile, "in").map((other) => ({ from: other, to: profile, ...LINES.in })),
  ...linked(profile, "out").map((other) => ({ from: profile, to: other, ...LINES.out })),
];

/** A slider on which each step multiplies the number shown. Its `restore` takes the number from the address. */
function limitControl(graph) {
  const [fewest, usual] = [Math.min(5, placed.length), Math.min(placed.length, INITIAL_LIMIT)];
  const ratio = Math.log(placed.length / fewest) || 1;
  const slider = el("input", { type: "range", min: 0, max: 100, step: "any" });
  const countLabel = el("span.figure");
  function setLimit(limit) {
    graph.limit = limit;
    const count = placed.filter((profile) => !profile.withdrawn).length;
    fill(countLabel, limit < count ? `top ${number(limit)} of ` : "all ", countOf(count));
    slider.setAttribute("aria-valuetext", countLabel.textContent);
  }
  slider.oninput = () => {
    setLimit(Math.round(fewest * Math.exp((ratio * slider.value) / 100)));
    graph.update();
  };
  slider.onchange = () => rememberFilters({ top: graph.limit === usual ? "" : String(graph.limit) });
  const node = el("label.control", { hidden: placed.length > fewest ? null : "" }, "Showing", slider, countLabel);
  node.restore = () => {
    setLimit(clamp(parseInt(state.filters.top) || usual, fewest, placed.length));
    slider.value = (100 * Math.log(graph.limit / fewest)) / ratio;
  };
  return node;
}

/** On screen the panel names the colours. */
const colourLegend = () => topClusters.map((cluster) => el("span", swatch(cluster.style), cluster.label));

function lineLegend() {
  const drawn = new Set(state.selection?.kind === "profile" ? mapLines(state.selection).map((line) => line.title) : []);
  return Object.values(LINES)
    .filter(({ title }) => drawn.has(title))
    .map(({ title, colour, dashed }) =>
      el("span", el("i", { style: `border-top:2px ${dashed ? "dotted" : "solid"} ${colour}` }), title),
    );
}

export const mapView = {
  id: "map",
  title: "Map",
  caption: `Similar ${data.noun}s lie close together. Colour is the community, and size the ${MEASURE.title.toLowerCase()}.`,
  available: placed.length > 0,
  mount(body) {
    const linkCount = placed.reduce((sum, { details }) => sum + (details?.out?.length ?? 0), 0);
    const linksFrom = (profile) => linked(profile, "out").map((other) => [profile, other]);
    const graph = new GraphCanvas({
      label: "Map",
      nodes: placed,
      clusters: topClusters,
      weight: (profile) => Math.sqrt(profile.importance / 100),
      linesOf: mapLines,
      faintLines: linkCount <= FAINT_LINKS ? placed.flatMap(linksFrom) : [],
    });
    const [legend, colours, limit] = [el("div.key"), el("div.key.image-only"), limitControl(graph)];
    const toolbar = el("div.toolbar", limit, legend);
    body.append(graph.node, toolbar, colours);
    extension.onMap(graph, toolbar);
    return () => {
      fill(legend, lineLegend());
      fill(colours, colourLegend());
      limit.restore();
      graph.update();
    };
  },
};
