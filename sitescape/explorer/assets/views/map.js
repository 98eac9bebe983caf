// The map: similar profiles lie close together.

import { data } from "../data.js";
import { el, fill } from "../dom.js";
import { extension } from "../extension.js";
import { countOf, linked, profiles, similarTo, topClusters } from "../model.js";
import { GraphCanvas } from "../graph-canvas.js";
import { state } from "../state.js";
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

/** A slider on which each step multiplies the number shown. */
function limitControl(graph) {
  const fewest = Math.min(5, placed.length);
  const ratio = Math.log(placed.length / fewest) || 1;
  const start = (100 * Math.log(graph.limit / fewest)) / ratio;
  const slider = el("input.screen-only", { type: "range", min: 0, max: 100, step: "any", value: start });
  const countLabel = el("span.figure");
  function updateLabel() {
    fill(countLabel, graph.limit < placed.length ? `top ${number(graph.limit)} of ` : "all ", countOf(placed.length));
    slider.setAttribute("aria-valuetext", countLabel.textContent);
  }
  slider.oninput = () => {
    graph.limit = Math.round(fewest * Math.exp((ratio * slider.value) / 100));
    updateLabel();
    graph.update();
  };
  updateLabel();
  return placed.length > fewest && el("label.control", "Showing", slider, countLabel);
}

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
  caption: `Similar ${data.noun}s lie close together. Colour is the community; size is ${
    data.measure === "pagerank" ? "importance by links" : "how many others resemble it"
  }.`,
  available: placed.length > 0,
  mount(body) {
    const links = placed.flatMap((profile) => linked(profile, "out").map((other) => [profile, other]));
    const graph = new GraphCanvas({
      label: "Map",
      nodes: placed,
      clusters: topClusters,
      weight: (profile) => Math.sqrt(profile.importance / 100),
      linesOf: mapLines,
      faintLines: links.length <= FAINT_LINKS ? links : [],
    });
    graph.limit = Math.min(placed.length, INITIAL_LIMIT);
    const legend = el("div.key");
    const toolbar = el("div.toolbar", limitControl(graph), legend);
    body.append(graph.node, toolbar);
    extension.onMap(graph, toolbar);
    return () => {
      fill(legend, lineLegend());
      graph.update();
    };
  },
};
