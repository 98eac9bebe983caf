// Selecting several profiles on the map: draw around them, or Shift-click each.

import { el } from "../../explorer/assets/dom.js";
import { state } from "../../explorer/assets/state.js";
import { mark, marked, toggleMark } from "./choice.js";

const CLICK_PIXELS = 6;

export function addLasso(graph, toolbar) {
  const outline = el("canvas.lasso", { "aria-hidden": true });
  const context = outline.getContext("2d");
  const toggle = el(
    "button.button.screen-only",
    { type: "button", "aria-pressed": false, title: "Or hold Shift, and drag or click" },
    "Select an area",
  );
  const isOn = () => toggle.ariaPressed === "true";
  toggle.onclick = () => (toggle.ariaPressed = String(!isOn()));
  let points = null;

  function pixelOf(event) {
    const { left, top } = graph.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  function trace() {
    context.clearRect(0, 0, outline.width, outline.height);
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.closePath();
  }

  function start(event) {
    if (event.button || event.target !== graph.canvas || !(event.shiftKey || isOn())) return;
    Object.assign(outline, { width: graph.canvas.clientWidth, height: graph.canvas.clientHeight });
    Object.assign(context, { strokeStyle: "#0b62a4", fillStyle: "#0b62a41a", lineWidth: 1.5 });
    graph.node.append(outline);
    graph.node.setPointerCapture(event.pointerId);
    points = [pixelOf(event)];
    event.stopPropagation();
  }

  function extend(event) {
    points.push(pixelOf(event));
    trace();
    context.fill();
    context.stroke();
  }

  function finish() {
    const [[x, y]] = points;
    if (points.every((point) => Math.hypot(point[0] - x, point[1] - y) < CLICK_PIXELS)) {
      const item = graph.itemAt([x, y]);
      if (state.selection?.kind === "profile" && item !== state.selection) marked.add(state.selection);
      if (item?.kind === "profile") toggleMark(item);
    } else {
      const inside = graph.painted.markers.filter(({ at }) => context.isPointInPath(...at));
      mark([...marked, ...inside.map(({ node }) => node)]);
      toggle.ariaPressed = "false";
    }
    cancel();
  }

  function cancel() {
    points = null;
    outline.remove();
  }

  // The capturing phase comes before the canvas's own controls.
  graph.node.addEventListener("pointerdown", start, true);
  graph.node.addEventListener("pointermove", (event) => points && extend(event));
  graph.node.addEventListener("pointerup", () => points && finish());
  graph.node.addEventListener("pointercancel", cancel);
  toolbar.prepend(toggle);
}
