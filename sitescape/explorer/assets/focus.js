// Keyboard focus: a long list is one Tab stop, and choosing an item leads to its details and back.

const CONTROLS = "button, a[href], select";
let origin = null;

/** Move the focus to the panel. `focusOrigin` brings it back. */
export function focusPanel(from) {
  const panel = document.getElementById("panel");
  if (from.isConnected && !panel.contains(from)) origin = from;
  panel.focus({ preventScroll: true });
}

export function focusOrigin() {
  if (document.getElementById("panel").contains(document.activeElement)) origin?.focus();
}

/**
 * Only one of the `items` in `container` is reached by Tab; the arrows, Home and End move among them.
 * Returns the function to call after items were added.
 */
export function rovingFocus(container, items) {
  const controlsOf = (item) => (item.matches(CONTROLS) ? [item] : [...item.querySelectorAll(CONTROLS)]);
  const focusable = () => [...container.querySelectorAll(items)].filter((item) => controlsOf(item).length);
  function enableOnly(wanted) {
    const all = focusable();
    const active = all.includes(wanted) ? wanted : all[0];
    for (const item of all) for (const control of controlsOf(item)) control.tabIndex = item === active ? 0 : -1;
  }
  container.addEventListener("focusin", ({ target }) => target.closest(items) && enableOnly(target.closest(items)));
  container.addEventListener("keydown", (event) => {
    const all = focusable();
    const now = all.indexOf(event.target.closest(items));
    const next = { ArrowUp: now - 1, ArrowDown: now + 1, Home: 0, End: all.length - 1 }[event.key];
    if (now < 0 || !all[next] || event.target.matches("select")) return;
    event.preventDefault();
    controlsOf(all[next])[0].focus();
  });
  return () => enableOnly(document.activeElement.closest(items));
}
