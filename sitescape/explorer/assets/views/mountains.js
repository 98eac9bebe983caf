// The Mountains view: one peak for each community. Height is internal similarity, volume is size, shade is deviation.

import { clamp } from "../camera.js";
import { drillPath } from "../components.js";
import { el, fill } from "../dom.js";
import { attachGestures, attachKeys } from "../gestures.js";
import { DEVIATION, SIMILARITY } from "../glossary.js";
import { mix } from "../markers.js";
import { countOf, topClusters } from "../model.js";
import { peaksOf } from "../peaks.js";
import { Plane } from "../plane.js";
import { containsMatch, memberCount } from "../search.js";
import { collapsePanel } from "../sheet.js";
import { select, state } from "../state.js";
import { paintTerrain } from "../terrain.js";

const SHADES = { even: "#1d5a8e", uneven: "#8fcbe3", unmatched: "#d5dae0" };
const TILTS = [0.25, 1.4];
const RADIANS_PER_PIXEL = 0.006;

const describePeak = (cluster) =>
  `${memberCount(cluster, countOf)} · similarity ${cluster.isim.toFixed(2)} · deviation ${cluster.deviation.toFixed(2)}`;

function deviationKey(least, most) {
  const ramp = el("i.ramp", { style: `background:linear-gradient(to right,${SHADES.even},${SHADES.uneven})` });
  return el("span", `Deviation ${least.toFixed(2)}`, ramp, most.toFixed(2));
}

/** A canvas of peaks that turns by dragging or the arrow keys. `show(peaks)` replaces them. */
function rotatablePlane() {
  let [angle, peaks, clusterAt] = [null, [], () => null];
  const label = "The communities as mountains. Arrow keys turn them, 0 resets the view.";
  const plane = new Plane(label, [["⌂", "Reset the view", reset]], (context, width, height, taken) => {
    if (peaks.length) clusterAt = paintTerrain(context, width, height, peaks, currentAngle(), taken);
  });
  // A tall canvas starts from higher up, which fills it better.
  const currentAngle = () =>
    angle ?? { turn: 0, tilt: clamp(plane.node.clientHeight / plane.node.clientWidth, 0.4, 0.75) };
  function rotate(dx, dy) {
    const { turn, tilt } = currentAngle();
    angle = { turn: turn - dx * RADIANS_PER_PIXEL, tilt: clamp(tilt + dy * RADIANS_PER_PIXEL, ...TILTS) };
    plane.redraw();
  }
  function reset() {
    angle = null;
    plane.redraw();
  }
  attachGestures(plane.canvas, {
    onDrag: ({ dx, dy }) => rotate(dx, dy),
    onTap(at) {
      const cluster = clusterAt(at);
      if (!cluster) return;
      select(cluster);
      if (cluster.children.length) collapsePanel();
    },
    onHover(at) {
      const cluster = at && clusterAt(at);
      plane.showTip(at, cluster, cluster && describePeak(cluster));
    },
  });
  attachKeys(plane.canvas, {
    ArrowLeft: () => rotate(-40, 0),
    ArrowRight: () => rotate(40, 0),
    ArrowUp: () => rotate(0, -20),
    ArrowDown: () => rotate(0, 20),
    0: reset,
  });
  function show(newPeaks) {
    peaks = newPeaks;
    plane.draw();
  }
  return { node: plane.node, show };
}

export const mountainsView = {
  id: "mountains",
  title: "Mountains",
  caption: "A peak's height and figure are its community's similarity, and its volume is the size.",
  hint: "Choose one for its own peaks; drag to turn.",
  available: topClusters.length > 1,
  mount(body) {
    const [path, key, picture] = [el("p.breadcrumbs"), el("div.key"), rotatablePlane()];
    body.append(path, picture.node, el("div.toolbar", key, el("p.explanation", `${SIMILARITY} ${DEVIATION}`)));
    return () => {
      const chosen = ["cluster", "profile"].includes(state.selection?.kind) ? state.selection.path : [];
      const opened = chosen.findLast((cluster) => cluster.children.length > 1);
      const shown = opened?.children ?? topClusters;
      const deviations = shown.map((cluster) => cluster.deviation);
      const [least, most] = [Math.min(...deviations), Math.max(...deviations)];
      const shade = ({ deviation }) => mix(SHADES.even, SHADES.uneven, (deviation - least) / (most - least || 1));
      fill(path, drillPath(opened));
      fill(key, deviationKey(least, most));
      picture.show(
        peaksOf(shown).map((peak) => {
          const faint = !containsMatch(peak.cluster);
          const colour = faint ? SHADES.unmatched : shade(peak.cluster);
          return { ...peak, colour, faint, current: chosen.includes(peak.cluster) };
        }),
      );
    };
  },
};
