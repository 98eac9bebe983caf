// A canvas that fills its element, with buttons and a tooltip, and that can give its picture for saving.

import { el, fill } from "./dom.js";

const EXPORT_PIXEL_RATIO = 2;

export class Plane {
  /** `buttons` are [sign, title, action]. `paint(context, width, height, taken)` must keep labels out of `taken`. */
  constructor(label, buttons, paint) {
    this.paint = paint;
    this.canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": label });
    this.tip = el("div.tip.screen-only", { hidden: "" });
    this.buttons = el(
      "div.zoom.screen-only",
      buttons.map(([sign, title, onclick]) =>
        el("button", { type: "button", title, "aria-label": title, onclick }, sign),
      ),
    );
    this.node = el("div.plane", this.canvas, this.buttons, this.tip);
    this.node.image = () => this.image();
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  /** Draw in the next frame. */
  redraw() {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  draw(pixelRatio = devicePixelRatio) {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!width) return;
    const pixels = { width: Math.round(width * pixelRatio), height: Math.round(height * pixelRatio) };
    if (pixels.width !== this.canvas.width || pixels.height !== this.canvas.height) Object.assign(this.canvas, pixels);
    const context = this.canvas.getContext("2d");
    context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    const { offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight } = this.buttons;
    this.paint(context, width, height, [{ left, top, right: left + offsetWidth, bottom: top + offsetHeight }]);
  }

  /** The canvas as a PNG data URL, at print resolution. */
  image() {
    this.draw(EXPORT_PIXEL_RATIO);
    const address = this.canvas.toDataURL();
    this.draw();
    return address;
  }

  /** Show an item's name and a remark at a pixel; without an item, hide them. */
  showTip(at, item, remark) {
    this.canvas.style.cursor = item ? "pointer" : "";
    this.tip.hidden = !item;
    if (!item) return;
    fill(this.tip, el("strong", item.label), remark ? el("span", remark) : null);
    const left = Math.min(at[0] + 14, this.node.clientWidth - this.tip.offsetWidth);
    const top = at[1] - this.tip.offsetHeight - 10;
    this.tip.style.translate = `${left}px ${top < 0 ? at[1] + 20 : top}px`;
  }
}
