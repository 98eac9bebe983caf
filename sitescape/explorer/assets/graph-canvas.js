// A canvas of nodes with zoom, pan and selection, used by the map and the network of people.

import { backgroundOf } from "./background.js";
import { Camera, boundsOf, attachControls } from "./camera.js";
import { extension } from "./extension.js";
import { matches } from "./search.js";
import { Plane } from "./plane.js";
import { paint, peersOf } from "./renderer.js";
import { regionsOf } from "./regions.js";
import { select, state } from "./state.js";

const MIN_PEER_PIXELS = 8;

export class GraphCanvas {
  /** `nodes` come most important first. `linesOf(node)` are drawn when it is selected, `faintLines` always. */
  constructor({ label, nodes, clusters, weight, linesOf, faintLines }) {
    Object.assign(this, { all: nodes, known: new Set(nodes), linesOf, limit: nodes.length });
    this.camera = new Camera(boundsOf(nodes), () => this.plane.redraw());
    const { bounds } = this.camera;
    this.scene = { weight, regions: regionsOf(clusters, nodes, bounds) };
    this.faintLines = faintLines;
    const help = "Arrow keys move, plus and minus zoom, 0 shows all.";
    this.plane = new Plane(`${label}. ${help}`, this.zoomButtons(), (...frame) => this.paintFrame(...frame));
    Object.assign(this, { node: this.plane.node, canvas: this.plane.canvas });
    attachControls(this.camera, this.canvas, {
      onTap: (at) => select(this.itemAt(at)),
      onHover: (at) => this.hover(at),
    });
  }

  zoomButtons() {
    const { camera } = this;
    return [
      ["+", "Zoom in", () => camera.flyTo(camera.zoomed(1.8))],
      ["−", "Zoom out", () => camera.flyTo(camera.zoomed(1 / 1.8))],
      ["⌂", "Show all", () => camera.flyTo(camera.framing(camera.bounds))],
    ];
  }

  /** Redraw for the selection, the search and `limit`, the number of nodes to show. */
  update() {
    this.updateBackground();
    const chosen = state.selection;
    const members = (chosen?.members ?? [chosen]).filter((node) => this.known.has(node));
    const selection = members.length ? chosen : null;
    const lines = selection && !selection.members ? this.linesOf(selection) : [];
    const drawable = lines.filter(({ from, to }) => this.known.has(from) && this.known.has(to));
    const wanted = selection ? [...members, ...drawable.flatMap(({ from, to }) => [from, to])] : null;
    const marked = [...extension.marked].filter((node) => this.known.has(node));
    const hits = marked.length
      ? marked
      : (wanted ?? (state.words.length ? this.all.filter((node) => matches(node)) : null));
    const highlighted = hits && new Set(hits);
    // Selected and matching nodes are shown even beyond the limit, unless they alone exceed it.
    const extra = new Set(selection && !selection.members ? hits : hits?.slice(0, this.limit));
    const nodes = this.all.filter((node, rank) => (rank < this.limit || extra.has(node)) && !node.withdrawn);
    const shown = new Set(this.faintLines.length ? nodes : []);
    const faintLines = this.faintLines.filter(([from, to]) => shown.has(from) && shown.has(to));
    const [picked, searched] = [selection !== this.scene.selection, state.query !== this.query];
    this.query = state.query;
    Object.assign(this.scene, { selection, lines: drawable, highlighted, nodes, faintLines });
    this.plane.draw();
    if (picked && selection) this.reveal(selection, members);
    else if (searched && hits?.length) this.showAll(hits);
  }

  /** It is slow to paint, so it follows withdrawals only when they empty a whole region. */
  updateBackground() {
    const emptied = this.scene.regions.filter(({ cluster }) => !cluster.size).length;
    if (emptied === this.emptied) return;
    this.emptied = emptied;
    const present = this.all.filter((node) => !node.withdrawn);
    this.scene.background = backgroundOf(present, this.camera.bounds);
  }

  reveal(selection, members) {
    const { camera } = this;
    if (selection.members) return this.showAll(members);
    // A node that was pointed at stays under the pointer, unless its peers are hidden or too close to be told apart.
    const project = camera.projection();
    const [x, y] = project(selection);
    const peers = peersOf(this.scene);
    const pixels = peers.map(project);
    const inView = [[x, y], ...pixels].every(([px, py]) => px > 0 && px < camera.width && py > 0 && py < camera.height);
    const crowded = camera.zoom < 1.5 && pixels.some(([px, py]) => Math.hypot(px - x, py - y) < MIN_PEER_PIXELS);
    if (inView && !crowded && selection === this.pointedAt) return;
    this.showAll([...this.scene.highlighted], 0);
  }

  /** Bring these nodes into view, ignoring outliers. The zoom is capped to keep their surroundings visible. */
  showAll(nodes, outlierShare = 0.04) {
    this.camera.flyTo(this.camera.framing(boundsOf(nodes, outlierShare), Math.max(1, Math.sqrt(this.all.length) / 7)));
  }

  paintFrame(context, width, height, taken) {
    Object.assign(this.camera, { width, height });
    this.painted = paint(context, this.camera, this.scene, taken);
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
    const place = item?.path?.filter((cluster) => cluster !== item).map((cluster) => cluster.label);
    this.plane.showTip(at, item, place?.join(" › "));
  }
}
