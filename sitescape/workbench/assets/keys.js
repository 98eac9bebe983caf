// The workbench's keys.

import { el } from "../../explorer/assets/dom.js";
import { state } from "../../explorer/assets/state.js";
import { ACTIONS } from "./actions.js";
import { choice, chooseSite, currentTargets, mark, marked } from "./choice.js";
import { undo } from "./decisions.js";
import { openDialog } from "./dialog.js";
import { reviewView } from "./views/review.js";

export function showKeys() {
  const keys = [
    ...Object.entries(ACTIONS).map(([key, { title }]) => [key, title]),
    ["u", "Undo"],
    ["j  k", "In Review: the next and the previous site"],
    ["x", "In Review: add the site to the selection"],
    ["o", "In Review: read the site's first page"],
    ["Shift", "On the map: drag or click to select several"],
    ["Esc", "Clear the selection"],
  ];
  const rows = keys.map(([key, meaning]) => [el("dt", el("kbd", key)), el("dd", meaning)]);
  openDialog(".question", "Keys", el("dl.keys", rows));
}

function commandFor({ key, ctrlKey, metaKey, altKey, shiftKey, repeat }) {
  if (ctrlKey || metaKey || altKey) return key === "z" && !altKey && !shiftKey && undo;
  if (key === "Escape") return marked.size ? () => mark([]) : choice.site && (() => chooseSite(null));
  if (repeat && !["j", "k"].includes(key)) return null; // a key that is held down must not decide a whole list
  const targets = currentTargets();
  const own = state.view === reviewView.id && reviewView.keys?.[key];
  return own || { u: undo, "?": showKeys }[key] || (targets.length > 0 && ACTIONS[key] && (() => ACTIONS[key].run(targets)));
}

/** Registered before the explorer's keys, which must not fire in the workbench's fields and dialogs. */
export function handleKey(event) {
  if (event.target.id === "search") return;
  const typing = event.target.closest("dialog, textarea, select, input:not([type=checkbox], [type=range])");
  const command = !typing && commandFor(event);
  if (typing || command) event.stopImmediatePropagation();
  if (!command) return;
  event.preventDefault();
  command();
}
