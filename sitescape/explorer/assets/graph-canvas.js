// A canvas of nodes with zoom, pan and selection, used by the map and the network of people.

import { Camera, boundsOf, attachControls } from "./camera.js";
import { el, fill } from "./dom.js";
import { extension } from "./extension.js";
import { matches } from "./search.js";
import { paint } from "./renderer.js";
import { regionsOf, backgroundOf } from "./regions.js";
import { select, state } from "./state.js";

export class GraphCanvas {
  /** `nodes` come most important first. `linesOf(node)` are drawn when it is selected, `faintLines` always. */
  constructor({ label, nodes, clusters, weight, linesOf, faintLines }) {
    Object.assign(this, { all: nodes, known: new Set(nodes), linesOf, limit: nodes.length });
    this.camera = new Camera(boundsOf(nodes), () => this.redraw());
    this.scene = { weight, regions: regionsOf(clusters), background: backgroundOf(nodes, this.camera.bounds) };
    this.faintLines = faintLines;
    const help = "Arrow keys move, plus and minus zoom, 0 shows all.";
    this.canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": `${label}. ${help}` });
    this.tip = el("div.tip", { hidden: "" });
    this.buttons = el("div.zoom.screen-only", this.zoomButtons());
    this.node = el("div.plane", this.canvas, this.buttons, this.tip);
    this.node.image = () => this.image();
    attachControls(this.camera, this.canvas, {
      onTap: (at) => select(this.itemAt(at)),
      onHover: (at) => this.hover(at),
    });
    new ResizeObserver(() => this.resize()).observe(this.node);
  }

  zoomButtons() {
    const { camera } = this;
    return [
      ["+", "Zoom in", () => camera.zoomed(1.8)],
      ["−", "Zoom out", () => camera.zoomed(1 / 1.8)],
      ["⌂", "Show all", () => camera.framing(camera.bounds)],
    ].map(([sign, title, place]) =>
      el("button", { type: "button", title, "aria-label": title, onclick: () => camera.flyTo(place()) }, sign),
    );
  }

  /** Redraw for the selection, the search and `limit`, the number of nodes to show. */
  update() {
    const chosen = state.selection;
    const members = (chosen?.members ?? [chosen]).filter((node) => this.known.has(node));
    const selection = members.length ? chosen : null;
    const lines = selection && !selection.members ? this.linesOf(selection) : [];
    const drawable = lines.filter(({ from, to }) => this.known.has(from) && this.known.has(to));
    const wanted = selection ? [...members, ...drawable.flatMap(({ from, to }) => [from, to])] : null;
    const marked = [...extension.marked].filter((node) => this.known.has(node));
    const hits = marked.length ? marked : wanted ?? (state.words.length ? this.all.filter((node) => matches(node)) : null);
    const highlighted = hits && new Set(hits);
    // Selected and matching nodes are shown even beyond the limit, unless they alone exceed it.
    const extra = new Set(selection && !selection.members ? hits : hits?.slice(0, this.limit));
    const nodes = this.all.filter((node, rank) => (rank < this.limit || extra.has(node)) && !extension.isRemoved(node));
    const shown = new Set(this.faintLines.length ? nodes : []);
    const faintLines = this.faintLines.filter(([from, to]) => shown.has(from) && shown.has(to));
    const [picked, searched] = [selection !== this.scene.selection, state.query !== this.query];
    this.query = state.query;
    Object.assign(this.scene, { selection, lines: drawable, highlighted, nodes, faintLines });
    this.resize();
    if (picked && selection) this.reveal(selection, members);
    else if (searched && hits?.length) this.showAll(hits);
  }

  reveal(selection, members) {
    const { camera } = this;
    if (selection.members) return this.showAll(members);
    const [x, y] = camera.projection()(selection);
    const inView = x > 0 && x < camera.width && y > 0 && y < camera.height;
    if (inView && selection === this.pointedAt) return;
    this.showAll([...this.scene.highlighted], 0);
  }

  /** Bring these nodes into view, ignoring outliers. The zoom is capped to keep their surroundings visible. */
  showAll(nodes, outlierShare = 0.04) {
    this.camera.flyTo(this.camera.framing(boundsOf(nodes, outlierShare), Math.max(1, Math.sqrt(this.all.length) / 7)));
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!width || !this.scene.nodes) return;
    Object.assign(this.camera, { width, height });
    Object.assign(this.canvas, { width: width * this.pixelRatio, height: height * this.pixelRatio });
    this.draw();
  }

  get pixelRatio() {
    return this.exportPixelRatio ?? devicePixelRatio;
  }

  /** The canvas as a PNG data URL, at print resolution. */
  image() {
    this.exportPixelRatio = 2;
    this.resize();
    const address = this.canvas.toDataURL();
    this.exportPixelRatio = null;
    this.resize();
    return address;
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const context = this.canvas.getContext("2d");
    context.setTransform(this.pixelRatio, 0, 0, this.pixelRatio, 0, 0);
    const { offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight } = this.buttons;
    const buttons = { left, top, right: left + offsetWidth, bottom: top + offsetHeight };
    this.painted = paint(context, this.camera, this.scene, [buttons]);
  }

  itemAt([x, y]) {
    let [nearest, gap] = [undefined, 8];
    for (const { node, at, radius } of this.painted.markers) {
      const distance = Math.hypot(at[0] - x, at[1] - y) - radius;
      if (distance < gap) [nearest, gap] = [node, distance];
    }
    return (this.pointedAt = this.painted.labels.itemAt([x, y]) ?? nearest);
  }

  hover(at) {
    const item = at && this.itemAt(at);
    this.canvas.style.cursor = item ? "pointer" : "";
    this.tip.hidden = !item;
    if (!item) return;
    const place = item.path?.filter((cluster) => cluster !== item).map((cluster) => cluster.label);
    fill(this.tip, el("strong", item.label), place?.length ? el("span", place.join(" › ")) : null);
    const [left, top] = [
      Math.min(at[0] + 14, this.camera.width - this.tip.offsetWidth),
      at[1] - this.tip.offsetHeight - 10,
    ];
    this.tip.style.translate = `${left}px ${top < 0 ? at[1] + 20 : top}px`;
  }
}
