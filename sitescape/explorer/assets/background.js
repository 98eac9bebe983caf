// The blurred background of a graph canvas, in the colours of the clusters.

import { blend } from "./markers.js";

const BACKGROUND_PIXELS = 640;
const BACKGROUND_NODES = 6000;

const sample = (items, count) => items.filter((_, n) => n % Math.ceil(items.length / count) === 0);

/** A low-resolution image of the cluster colours, and the area of the map that it covers. */
export function backgroundOf(nodes, { left, right, top, bottom }) {
  const chosen = sample(nodes, BACKGROUND_NODES);
  const extent = Math.max(right - left, bottom - top, 1);
  const reach = extent * Math.min(0.11, 0.02 + 0.55 / Math.sqrt(chosen.length));
  const area = { x: left - reach, y: top - reach, size: extent + 2 * reach };
  const canvas = Object.assign(document.createElement("canvas"), {
    width: BACKGROUND_PIXELS,
    height: BACKGROUND_PIXELS,
  });
  const [context, scale, spots] = [canvas.getContext("2d"), BACKGROUND_PIXELS / area.size, new Map()];
  for (const { x, y, style } of chosen) {
    if (!spots.has(style)) spots.set(style, spot(blend(style.colour, 255, 0.76), Math.ceil(reach * scale)));
    context.drawImage(spots.get(style), (x - reach - area.x) * scale, (y - reach - area.y) * scale);
  }
  return { canvas, ...area };
}

function spot(colour, radius) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * radius, height: 2 * radius });
  const context = canvas.getContext("2d");
  const fade = context.createRadialGradient(radius, radius, 0, radius, radius, radius);
  for (const [at, opacity] of [
    [0, "70"],
    [0.35, "50"],
    [0.7, "18"],
    [1, "00"],
  ])
    fade.addColorStop(at, colour + opacity);
  context.fillStyle = fade;
  context.fillRect(0, 0, 2 * radius, 2 * radius);
  return canvas;
}
