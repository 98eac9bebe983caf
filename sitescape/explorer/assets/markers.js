// A cluster's colour and shape. Shapes tell clusters apart once the colours have all been used.

import { data } from "./data.js";
import { el } from "./dom.js";

const polygon = (sides, turn) =>
  Array.from({ length: sides }, (_, n) => {
    const angle = 2 * Math.PI * (turn + n / sides);
    return [1.3 * Math.sin(angle), -1.3 * Math.cos(angle)];
  });

// Corners, for markers that look as large as a circle of radius 1. The first shape is that circle.
const SHAPES = [null, polygon(4, 1 / 8), polygon(3, 0), polygon(4, 0), polygon(3, 1 / 2)];

const channelsOf = (colour) => colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));

/** A hex colour moved toward another. */
export function mix(colour, other, share) {
  const target = channelsOf(other);
  const channels = channelsOf(colour).map((channel, n) => Math.round(channel * (1 - share) + target[n] * share));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** A hex colour moved toward white (`grey` 255) or black (0). */
export const blend = (colour, grey, share) => mix(colour, grey ? "#ffffff" : "#000000", share);

const styles = new Map();

/** `textColour` is dark enough for text on white. */
export function styleOf(index) {
  if (!styles.has(index)) {
    const colour = index == null ? data.unclustered_colour : data.colours[index % data.colours.length];
    const corners = SHAPES[Math.floor(index / data.colours.length) % SHAPES.length];
    const green = parseInt(colour.slice(3, 5), 16);
    styles.set(index, { colour, corners, textColour: blend(colour, 0, Math.max(0, 1 - 78 / green)) });
  }
  return styles.get(index);
}

export function traceMarker(context, { corners }, x, y, radius) {
  context.beginPath();
  if (!corners) return context.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [dx, dy] of corners) context.lineTo(x + dx * radius, y + dy * radius);
  context.closePath();
}

export function swatch({ colour, corners }) {
  const outline = corners
    ? `polygon(${corners.map((corner) => corner.map((at) => `${50 + 37 * at}%`).join(" "))})`
    : "circle(40%)";
  return el("span.swatch", { style: `background:${colour};clip-path:${outline}` });
}
