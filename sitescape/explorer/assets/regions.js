// Where clusters lie on a plane: the heart of each, for its name, and a soft wash of its colour.

import { mixed } from "./marks.js";

const WASH_PIXELS = 640;
const WASH_NODES = 6000;
const SAMPLE = 400;

const median = (values) => Float64Array.from(values).sort()[values.length >> 1];
const sample = (items, count) => items.filter((_, n) => n % Math.ceil(items.length / count) === 0);

/** Clusters with {x, y, radius, members, children}. The heart is sought where the members are dense, as some lie in pieces. */
export function regionsOf(clusters) {
  return clusters.flatMap((cluster) => {
    const members = sample(
      cluster.members.filter((member) => member.x != null),
      SAMPLE,
    );
    if (!members.length) return [];
    let [core, heart] = [members, null];
    const distance = (member) => Math.hypot(member.x - heart.x, member.y - heart.y);
    for (let round = 0; round < 4; round++) {
      heart = { x: median(core.map((member) => member.x)), y: median(core.map((member) => member.y)) };
      members.sort((a, b) => distance(a) - distance(b));
      if (members.length > 12) core = members.slice(0, members.length >> 1);
    }
    const radius = distance(members[Math.floor(0.7 * members.length)]);
    return [{ cluster, ...heart, radius, members, children: regionsOf(cluster.children) }];
  });
}

/** A small picture of the clusters' colours, and the part of the plane that it covers. */
export function washOf(nodes, { left, right, top, bottom }) {
  const chosen = sample(nodes, WASH_NODES);
  const extent = Math.max(right - left, bottom - top, 1);
  const reach = extent * Math.min(0.11, 0.02 + 0.55 / Math.sqrt(chosen.length));
  const area = { x: left - reach, y: top - reach, size: extent + 2 * reach };
  const canvas = Object.assign(document.createElement("canvas"), { width: WASH_PIXELS, height: WASH_PIXELS });
  const [context, scale, spots] = [canvas.getContext("2d"), WASH_PIXELS / area.size, new Map()];
  for (const { x, y, style } of chosen) {
    if (!spots.has(style)) spots.set(style, spot(mixed(style.colour, 255, 0.76), Math.ceil(reach * scale)));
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
