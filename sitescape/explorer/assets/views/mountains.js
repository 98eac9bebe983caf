// The mountains: one peak for each community. Height is internal similarity, volume is size, shade is deviation.

import { boundsOf } from "../camera.js";
import { chart, literal } from "../chart.js";
import { el } from "../dom.js";
import { holdsMatch } from "../matching.js";
import { countOf, topClusters } from "../model.js";
import { select, state } from "../state.js";
import { shorten, wrapped } from "../text.js";

const GRID = 110;
const SHADES = [[0, "#f4f6f8"], [0.25, "#bcd7e6"], [0.6, "#4a90b8"], [1, "#123a5c"]];

/** A Gaussian's volume is 2π · height · spread², so the spread follows √(size / height). */
function peaksOf(communities) {
  const { left, right, top, bottom } = boundsOf(communities);
  const extent = Math.max(right - left, bottom - top) || 1;
  const peaks = communities.map((cluster) => {
    const height = Math.max(cluster.isim, 0.01);
    return { cluster, height, x: (cluster.x - left) / extent, y: (cluster.y - top) / extent, spread: Math.sqrt(cluster.size / height) };
  });
  const scale = 0.2 / Math.hypot(...peaks.map((peak) => peak.spread));
  const deviations = communities.map((cluster) => cluster.deviation);
  const [least, most] = [Math.min(...deviations), Math.max(...deviations)];
  for (const peak of peaks) {
    peak.spread *= scale;
    peak.darkness = 1 - (0.75 * (peak.cluster.deviation - least)) / (most - least || 1);
  }
  return { peaks: separated(peaks), least, most };
}

/** Moves peaks apart until none is buried in another. */
function separated(peaks) {
  for (let round = 0; round < 60; round++) {
    peaks.forEach((a, n) => {
      for (const b of peaks.slice(0, n)) {
        const overlap = (2.3 * (a.spread + b.spread) - Math.hypot(a.x - b.x, a.y - b.y)) / 2;
        if (overlap <= 0) continue;
        const angle = Math.atan2(a.y - b.y || n * 1e-6, a.x - b.x);
        const [dx, dy] = [overlap * Math.cos(angle), overlap * Math.sin(angle)];
        [a.x, a.y, b.x, b.y] = [a.x + dx, a.y + dy, b.x - dx, b.y - dy];
      }
    });
  }
  return peaks;
}

function terrain(peaks) {
  const [x, y] = ["x", "y"].map((axis) => {
    const low = Math.min(...peaks.map((peak) => peak[axis] - 3.2 * peak.spread));
    const high = Math.max(...peaks.map((peak) => peak[axis] + 3.2 * peak.spread));
    return Array.from({ length: GRID }, (_, n) => low + ((high - low) * n) / (GRID - 1));
  });
  const rise = (peak, px, py) => Math.exp(-((px - peak.x) ** 2 + (py - peak.y) ** 2) / (2 * peak.spread ** 2));
  const grid = (value) => y.map((py) => x.map((px) => peaks.reduce((sum, peak) => sum + value(peak, rise(peak, px, py)), 0)));
  return { x, y, z: grid((peak, share) => peak.height * share), shade: grid((peak, share) => peak.darkness * Math.min(1, 2.2 * share)) };
}

const peakNames = (peaks) =>
  peaks.map(({ cluster, x, y, height }) => {
    const current = state.selection?.path?.includes(cluster);
    return {
      x,
      y,
      z: height,
      text: wrapped(shorten(cluster.label, 40), 16).map(literal).join("<br>"),
      hovertext: `${countOf(cluster.size)}<br>Similarity ${cluster.isim.toFixed(2)}<br>Deviation ${cluster.deviation.toFixed(2)}`,
      font: { size: 12, weight: 700, color: current ? "#fff" : cluster.style.ink },
      bgcolor: current ? "#141b24" : "rgba(255,255,255,0.85)",
      opacity: holdsMatch(cluster) ? 1 : 0.25,
      arrowhead: 0,
      arrowwidth: 1,
      arrowcolor: "#66717f",
      ax: 0,
      ay: -26,
    };
  });

function inRelief({ x, y, z, shade }, annotations, { clientWidth, clientHeight }) {
  const lighting = { ambient: 0.72, diffuse: 0.42, specular: 0.02, roughness: 0.9 };
  const still = { highlight: false };
  const surface = { type: "surface", x, y, z, surfacecolor: shade, cmin: 0, cmax: 1, lighting, contours: { x: still, y: still, z: still } };
  const [wide, deep] = [x.at(-1) - x[0], y.at(-1) - y[0]];
  const size = (1.9 * Math.min(1, clientWidth / clientHeight / 1.2)) / Math.max(wide, deep);
  const scene = {
    annotations,
    xaxis: { visible: false },
    yaxis: { visible: false },
    zaxis: { title: { text: "Internal similarity" }, showspikes: false, nticks: 4, gridcolor: "#e3e7eb", rangemode: "tozero" },
    aspectratio: { x: wide * size, y: deep * size, z: 0.4 },
    camera: { eye: { x: 0.15, y: -1.55, z: 1.25 }, center: { x: 0, y: 0, z: -0.15 } },
  };
  return [surface, { scene }];
}

/** For browsers without WebGL. */
function fromAbove({ x, y, shade }, annotations) {
  const contour = { type: "contour", x, y, z: shade, zmin: 0, zmax: 1, line: { width: 0 }, ncontours: 20 };
  return [contour, { annotations, xaxis: { visible: false }, yaxis: { visible: false, scaleanchor: "x" } }];
}

export const mountainsView = {
  id: "mountains",
  title: "Mountains",
  caption: "A tall peak is a community whose members are much alike, a bulky one is large, and a dark one is uniform. Drag to turn.",
  available: topClusters.length > 1,
  mount(body) {
    const { peaks, least, most } = peaksOf(topClusters);
    const [ground, hasWebGL] = [terrain(peaks), Boolean(el("canvas").getContext("webgl"))];
    const picture = chart("The communities as mountains", { plotly_clickannotation: ({ index }) => select(peaks[index].cluster) });
    const ramp = el("i.ramp", { style: `background:linear-gradient(to left,${SHADES.slice(1).map(([, shade]) => shade)})` });
    body.append(picture, el("div.toolbar", el("div.key", el("span", `Deviation ${least.toFixed(2)}`, ramp, most.toFixed(2)))));
    return () => {
      const [trace, layout] = (hasWebGL ? inRelief : fromAbove)(ground, peakNames(peaks), picture);
      picture.draw([{ ...trace, colorscale: SHADES, showscale: false, hoverinfo: "skip" }], layout);
    };
  },
};
