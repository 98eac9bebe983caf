// Pointer gestures on a canvas: hover, tap, drag and pinch.

const MAX_TAP_PIXELS = 6;

export const pixelOf = (event) => [event.offsetX, event.offsetY];

/**
 * `onTap` and `onHover` receive a pixel; `onHover` receives null when the pointer leaves or drags.
 * `onDrag` receives {dx, dy, factor, at}, where `factor` is how much a pinch around `at` has widened.
 */
export function attachGestures(canvas, { onTap, onHover, onDrag }) {
  const pointers = new Map();
  let [travelled, tapped] = [0, null];

  function gesture() {
    const [a, b = a] = pointers.values();
    return { at: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    [travelled, tapped] = [pointers.size ? Infinity : 0, null];
    pointers.set(event.pointerId, pixelOf(event));
  };
  canvas.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return onHover(pixelOf(event));
    const before = gesture();
    pointers.set(event.pointerId, pixelOf(event));
    const after = gesture();
    const [dx, dy] = [after.at[0] - before.at[0], after.at[1] - before.at[1]];
    travelled += Math.hypot(dx, dy);
    onHover(null);
    onDrag({ dx, dy, factor: after.span / before.span, at: after.at });
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travelled < MAX_TAP_PIXELS) tapped = pixelOf(event);
  };
  // A touch's click comes after the finger is lifted. Acting any earlier would send it to what opens under the finger.
  canvas.onclick = () => {
    onHover(null);
    if (tapped) onTap(tapped);
    tapped = null;
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointerleave = () => onHover(null);
}

/** `actions` are functions by key. */
export function attachKeys(canvas, actions) {
  canvas.onkeydown = (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  };
}
