// The viewport of a canvas, and its controls: wheel, drag, pinch, double click and keys.

import { attachGestures, attachKeys, pixelOf } from "./gestures.js";

const MAX_ZOOM = 400;
const ANIMATION_MS = 350;
const MARGIN = 36;

export class Camera {
  /** `x` and `y` are the point at the centre; at `zoom` 1 all of `bounds` fits. */
  constructor(bounds, onMove) {
    Object.assign(this, { bounds, onMove, width: 1, height: 1, zoom: 1, ...centreOf(bounds) });
  }

  get scale() {
    return this.zoom * this.scaleFor(this.bounds);
  }

  scaleFor({ left, right, top, bottom }) {
    const room = (pixels, margin) => Math.max(pixels - 2 * margin, pixels / 2);
    const sides = Math.max(MARGIN, 0.09 * this.width); // labels extend beside their markers
    const ends = Math.min(MARGIN, this.height / 16);
    return Math.min(room(this.width, sides) / (right - left || 1), room(this.height, ends) / (bottom - top || 1));
  }

  /** A function from map coordinates to pixels, valid until the camera moves. */
  projection() {
    const { scale, x, y, width, height } = this;
    return (point) => [(point.x - x) * scale + width / 2, (point.y - y) * scale + height / 2];
  }

  moveTo({ x, y, zoom }) {
    const { left, right, top, bottom } = this.bounds;
    Object.assign(this, { x: clamp(x, left, right), y: clamp(y, top, bottom), zoom });
    this.onMove();
  }

  /** The camera position after zooming by `factor` around a pixel. */
  zoomed(factor, [px, py] = [this.width / 2, this.height / 2]) {
    const zoom = clamp(this.zoom * factor, 0.7, MAX_ZOOM);
    const shift = (1 - this.zoom / zoom) / this.scale;
    return { x: this.x + (px - this.width / 2) * shift, y: this.y + (py - this.height / 2) * shift, zoom };
  }

  panned(dx, dy) {
    return { x: this.x - dx / this.scale, y: this.y - dy / this.scale, zoom: this.zoom };
  }

  /** The camera position that shows a box, or the whole map if that would zoom in only slightly. */
  framing(bounds, maxZoom = MAX_ZOOM) {
    const zoom = Math.min(this.scaleFor(bounds) / this.scaleFor(this.bounds), maxZoom);
    return zoom < 1.3 ? { ...centreOf(this.bounds), zoom: 1 } : { ...centreOf(bounds), zoom };
  }

  jumpTo(position) {
    cancelAnimationFrame(this.animationFrame);
    this.moveTo(position);
  }

  flyTo(to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jumpTo(to);
    const [{ x, y, zoom }, start] = [this, performance.now()];
    const step = () => {
      const done = 1 - (1 - Math.min(1, (performance.now() - start) / ANIMATION_MS)) ** 3;
      const between = (from, end) => from + (end - from) * done;
      // Moving evenly in 1/zoom keeps the point that is zoomed around at its pixel.
      this.moveTo({ x: between(x, to.x), y: between(y, to.y), zoom: 1 / between(1 / zoom, 1 / to.zoom) });
      if (done < 1) this.animationFrame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.animationFrame);
    step();
  }
}

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

const centreOf = ({ left, right, top, bottom }) => ({ x: (left + right) / 2, y: (top + bottom) / 2 });

/** The box around the points, leaving out the share `trim` of them on each side. */
export function boundsOf(points, trim = 0) {
  const [xs, ys] = ["x", "y"].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const skip = Math.floor(points.length * trim);
  return { left: xs[skip], right: xs.at(-1 - skip), top: ys[skip], bottom: ys.at(-1 - skip) };
}

/** `onTap` and `onHover` are as for `attachGestures`. */
export function attachControls(camera, canvas, { onTap, onHover }) {
  function onDrag({ dx, dy, factor, at }) {
    camera.jumpTo(camera.panned(dx, dy));
    camera.jumpTo(camera.zoomed(factor, at));
  }
  attachGestures(canvas, { onTap, onHover, onDrag });
  canvas.ondblclick = (event) => camera.flyTo(camera.zoomed(2.5, pixelOf(event)));
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1); // Ctrl: a touchpad's pinch
    onHover(null);
    camera.jumpTo(camera.zoomed(Math.exp(-clamp(pixels, -300, 300) / 450), pixelOf(event)));
  };
  const pan = (dx, dy) => () => camera.flyTo(camera.panned(dx, dy));
  const zoom = (factor) => () => camera.flyTo(camera.zoomed(factor));
  attachKeys(canvas, {
    ArrowLeft: pan(120, 0),
    ArrowRight: pan(-120, 0),
    ArrowUp: pan(0, 120),
    ArrowDown: pan(0, -120),
    "+": zoom(1.6),
    "=": zoom(1.6),
    "-": zoom(1 / 1.6),
    0: () => camera.flyTo(camera.framing(camera.bounds)),
  });
}
