// On a phone the panel is a sheet under the view, which can be collapsed to its heading.

import { button } from "./dom.js";

export function collapsePanel(collapsed = true) {
  const panel = document.getElementById("panel");
  panel.classList.toggle("collapsed", collapsed);
  panel.querySelector(".fold")?.setAttribute("aria-expanded", !collapsed);
  panel.scrollTop = 0;
}

export function foldButton() {
  const isCollapsed = () => document.getElementById("panel").classList.contains("collapsed");
  const node = button(".fold", () => collapsePanel(!isCollapsed()));
  return Object.assign(node, { ariaLabel: "Details", ariaExpanded: !isCollapsed() });
}
