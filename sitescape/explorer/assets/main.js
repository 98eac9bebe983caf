// Starts the explorer: the tabs, the search box and the keys.
// A view is {id, title, caption, available, mount(body)}; `mount` returns the function to call when the state changes.

import { data } from "./data.js";
import { el, fill } from "./dom.js";
import { extension } from "./extension.js";
import { countOf } from "./model.js";
import { showPanel } from "./panel.js";
import { saveImage } from "./snapshot.js";
import { readLocationHash, navigate, onChange, search, select, state } from "./state.js";
import { formatDate } from "./text.js";
import { changesView } from "./views/changes.js";
import { conceptsView } from "./views/concepts.js";
import { crawlView } from "./views/crawl.js";
import { groupsView } from "./views/groups.js";
import { listView } from "./views/list.js";
import { mapView } from "./views/map.js";
import { mountainsView } from "./views/mountains.js";
import { stakeholdersView } from "./views/stakeholders.js";
import { tilesView } from "./views/tiles.js";
import { treeView } from "./views/tree.js";

const byId = (id) => document.getElementById(id);
const views = [
  ...extension.views,
  mapView,
  treeView,
  tilesView,
  mountainsView,
  conceptsView,
  listView,
  stakeholdersView,
  groupsView,
  changesView,
  crawlView,
].filter((view) => view.available);

function addView(view) {
  const [tabId, paneId] = [`tab-${view.id}`, `view-${view.id}`];
  view.tab = el(
    "button",
    { type: "button", id: tabId, role: "tab", "aria-controls": paneId, onclick: () => navigate(view.id) },
    view.title,
  );
  view.pane = el(
    "section.view",
    { id: paneId, role: "tabpanel", "aria-labelledby": tabId },
    el("p.caption", view.caption),
  );
  byId("tabs").append(view.tab);
  byId("views").append(view.pane);
}

function showState() {
  for (const { id, tab, pane } of views) {
    pane.hidden = id !== state.view;
    tab.tabIndex = pane.hidden ? -1 : 0;
    tab.setAttribute("aria-selected", !pane.hidden);
  }
  byId("search").value = state.query;
  showPanel(byId("panel"));
  fill(byId("status"), state.selection && `Selected ${state.selection.label}`);
  const view = views.find(({ id }) => id === state.view);
  view.tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  view.update ??= view.mount(view.pane);
  view.update({ searched: view.query !== state.query });
  view.query = state.query;
}

function handleTabKey(event) {
  const now = views.findIndex(({ id }) => id === state.view);
  const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  const view = views.at(next % views.length);
  navigate(view.id);
  view.tab.focus();
}

function handleShortcut(event) {
  if (event.key === "Escape") return state.selection ? select(null) : search("");
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").select();
}

views.forEach(addView);
fill(byId("subtitle"), [data.total && countOf(data.total), formatDate(data.created)].filter(Boolean).join(" · "));
byId("tabs").onkeydown = handleTabKey;
byId("search").oninput = (event) => search(event.target.value);
byId("search").onkeyup = (event) => event.key === "Enter" && byId("panel").querySelector(".rows .pick")?.focus();
byId("save").onclick = () => saveImage(byId(`view-${state.view}`), `${data.title} - ${state.view}`);
document.addEventListener("keydown", handleShortcut);
onChange(showState);
window.onhashchange = () => readLocationHash(views.map(({ id }) => id));
window.onhashchange();
