// Places labels on a canvas greedily, in call order, so that no two overlap.

import { shorten, wrapText } from "./text.js";

export const FONT = 'Inter, "Segoe UI", -apple-system, BlinkMacSystemFont, Roboto, "Helvetica Neue", Arial, sans-serif';
const GAP = 2;
const BACKDROP = "rgb(255 255 255 / 0.86)";
const CALLOUT_DISTANCES = [14, 28, 46, 70, 100];
const CALLOUT_TURNS = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6].map((step) => (step * Math.PI) / 6);

/** Centres for a label at growing distances from a point, those above it first. */
const calloutCentres = ([x, y], width, height) =>
  CALLOUT_DISTANCES.flatMap((distance) =>
    CALLOUT_TURNS.map((turn) => [
      x + Math.sin(turn) * (distance + width / 2),
      y - Math.cos(turn) * (distance + height / 2),
    ]),
  );

const clusterLines = (cluster) => wrapText(shorten(cluster.shortLabel ?? cluster.label, 60), 18);
const clusterFont = (cluster, size) => ({ size, weight: 700, colour: cluster.style.textColour });

export class Labels {
  /** `taken` are boxes to keep clear, as {left, top, right, bottom}. */
  constructor(context, width, height, taken) {
    Object.assign(this, { context, width, height, boxes: [...taken] });
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  }

  /** A large cluster's label, on a backdrop at the first of these pixels that is free. */
  labelLargeCluster(cluster, anchors, size) {
    return this.labelCluster(cluster, size, BACKDROP, (width, height) =>
      [0, -0.45, 0.45].flatMap((share) => anchors.map(([x, y]) => [this.clampX(x, width), y + share * height])),
    );
  }

  /** A mountain's name and height, with a line to its summit. */
  labelPeak(cluster, summit, size, current) {
    const lines = wrapText(`${shorten(cluster.label, 44)} ${cluster.isim.toFixed(2)}`, size < 12 ? 16 : 22);
    const colours = current ? { colour: "#fff", backdrop: "#141b24" } : { colour: "#141b24", backdrop: BACKDROP };
    return this.callOut(cluster, lines, { size, weight: 600, keepClear: true, ...colours }, summit, 0);
  }

  /** A label away from its point, with a line that ends at `radius` from it. */
  callOut(item, lines, font, [x, y], radius) {
    const box = this.write(item, lines, font, (width, height) => calloutCentres([x, y], width, height));
    if (!box) return false;
    const end = [Math.min(Math.max(x, box.left), box.right), Math.min(Math.max(y, box.top - 2), box.bottom + 1)];
    const start = radius / Math.hypot(end[0] - x, end[1] - y);
    Object.assign(this.context, { strokeStyle: "#66717f", lineWidth: 1 });
    this.context.beginPath();
    this.context.moveTo(x + (end[0] - x) * start, y + (end[1] - y) * start);
    this.context.lineTo(...end);
    this.context.stroke();
    return true;
  }

  /** A small cluster's label, above, below or beside one of its markers: close to its members and far from others. */
  labelSmallCluster(cluster, own, others, size) {
    return this.labelCluster(cluster, size, null, (width, height) => {
      const gap = ([x, y], [px, py]) =>
        Math.hypot(Math.max(0, Math.abs(px - x) - width / 2), Math.max(0, Math.abs(py - y) - height / 2));
      const cost = (centre) =>
        own.reduce((sum, marker) => sum + gap(centre, marker) / own.length, 0) +
        6 * Math.max(0, ...own.map((marker) => size - gap(centre, marker))) +
        3 * Math.max(0, ...others.map((marker) => 50 - gap(centre, marker)));
      const away = height / 2 + size;
      return own
        .flatMap(([x, y]) => [
          ...[-away, away].map((shift) => [this.clampX(x, width), y + shift]),
          ...[-1, 1].map((side) => [x + side * (width / 2 + size), y]),
        ])
        .map((centre) => [...centre, cost(centre)])
        .sort((a, b) => a[2] - b[2]);
    });
  }

  labelCluster(cluster, size, backdrop, centres) {
    return this.write(cluster, clusterLines(cluster), { ...clusterFont(cluster, size), backdrop }, centres);
  }

  /** A cluster's label in the nearest gap, with a line to one of its markers. */
  callOutCluster(cluster, { at, radius }, size) {
    return this.callOut(cluster, clusterLines(cluster), clusterFont(cluster, size), at, radius);
  }

  clampX(x, width) {
    return Math.min(Math.max(x, width / 2 + 4), this.width - width / 2 - 4);
  }

  /** A node's label, on whichever side of its marker is free. A `required` one moves further away if none is. */
  labelNode(item, [x, y], radius, { strong, required } = {}) {
    const font = { size: strong ? 13 : 12, weight: strong ? 700 : 400, colour: strong ? "#141b24" : "#333d49" };
    const lines = [shorten(item.label, 32)];
    const beside = this.write(item, lines, font, (width, height) => {
      const [dx, dy] = [radius + width / 2 + 2 * GAP, radius + height / 2 + GAP];
      return [
        [x + dx, y],
        [x - dx, y],
        [x, y + dy],
        [x, y - dy],
      ];
    });
    return beside || (required && this.callOut(item, lines, font, [x, y], radius));
  }

  /** Returns the box in which the lines were written, or null if no centre was free. */
  write(item, lines, { size, weight, colour, backdrop, keepClear }, centres) {
    const { context } = this;
    const font = `${weight} ${size}px ${FONT}`;
    if (font !== this.font) context.font = this.font = font;
    const [width, leading] = [Math.max(...lines.map((line) => context.measureText(line).width)), 1.2 * size];
    const height = leading * lines.length;
    const box = centres(width, height)
      .map(([x, y]) => ({ left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2 }))
      .find((candidate) => this.isFree(candidate, backdrop && !keepClear));
    if (!box) return null;
    this.boxes.push({ ...box, item, backdrop });
    if (backdrop) {
      context.fillStyle = backdrop;
      context.beginPath();
      context.roundRect(box.left - 4, box.top - 2, width + 8, height + 3, 5);
      context.fill();
    }
    Object.assign(context, {
      fillStyle: colour,
      strokeStyle: backdrop ?? "rgb(255 255 255 / 0.88)",
      lineWidth: size / 3.5,
    });
    for (const paint of ["strokeText", "fillText"]) {
      lines.forEach((line, n) => context[paint](line, box.left + width / 2, box.top + leading * (n + 0.5)));
    }
    return box;
  }

  reserve([x, y], radius) {
    this.boxes.push({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius, marker: true });
  }

  isFree({ left, right, top, bottom }, overMarkers) {
    if (left < 0 || top < 0 || right > this.width || bottom > this.height) return false;
    return !this.boxes.some((box) => {
      if (box.marker && overMarkers) return false;
      const gap = box.marker ? 0 : GAP + (box.backdrop ? 2 : 0);
      return (
        left < box.right + 2 * gap && right > box.left - 2 * gap && top < box.bottom + gap && bottom > box.top - gap
      );
    });
  }

  itemAt([x, y]) {
    return this.boxes.find((box) => box.item && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom)
      ?.item;
  }
}
