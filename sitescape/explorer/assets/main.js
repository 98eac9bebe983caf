// Starts the explorer: the tabs, the search box and the keys.
// A view is {id, title, caption, hint, available, mount(body)}. `hint` is an instruction, which pictures leave out.
// `mount` returns the function to call when the state changes, with `searched` set if the search or the data has.

import { data } from "./data.js";
import { button, el, fill } from "./dom.js";
import { extension } from "./extension.js";
import { focusOrigin, focusPanel } from "./focus.js";
import { countOf, revision } from "./model.js";
import { showPanel } from "./panel.js";
import { bestResult } from "./results.js";
import { saveImage } from "./snapshot.js";
import { clearSearch, readLocationHash, navigate, onChange, search, select, state } from "./state.js";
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
    el("p.caption", view.caption, view.hint && el("span.screen-only", ` ${view.hint}`)),
    (view.notice = el("p.notice")),
  );
  byId("tabs").append(view.tab);
  byId("views").append(view.pane);
}

const searchNotice = () => [
  `Showing what matches “${state.query.trim()}”`,
  button(".more", clearSearch, "Clear the search"),
];

function showState() {
  for (const { id, tab, pane } of views) {
    pane.hidden = id !== state.view;
    tab.tabIndex = pane.hidden ? -1 : 0;
    tab.setAttribute("aria-selected", !pane.hidden);
  }
  if (byId("search").value !== state.query) byId("search").value = state.query;
  fill(byId("subtitle"), [data.total && countOf(data.total), formatDate(data.created)].filter(Boolean).join(" · "));
  showPanel(byId("panel"));
  fill(byId("status"), state.selection && `Selected ${state.selection.label}`);
  const view = views.find(({ id }) => id === state.view);
  view.tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  fill(view.notice, state.words.length > 0 && searchNotice());
  view.update ??= view.mount(view.pane);
  view.update({ searched: view.query !== state.query || view.revision !== revision });
  Object.assign(view, { query: state.query, revision });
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
  if (event.key === "Escape") {
    if (event.target === byId("search"))
      event.preventDefault(); // it would clear itself as well
    else if (event.target.matches(".finder") && event.target.value) return;
    focusOrigin();
    return state.selection ? select(null) : clearSearch();
  }
  if (event.key !== "/" || event.target.matches("input:not([type=range]), textarea")) return;
  event.preventDefault();
  byId("search").select();
}

function openBestResult(event) {
  const best = event.key === "Enter" && !event.isComposing && bestResult();
  if (!best) return;
  select(best);
  focusPanel(event.target);
}

views.forEach(addView);
byId("tabs").onkeydown = handleTabKey;
byId("search").oninput = (event) => search(event.target.value, { typing: true });
byId("search").onkeydown = openBestResult;
byId("save").onclick = () =>
  saveImage(
    views.find(({ id }) => id === state.view),
    state.selection,
  );
document.addEventListener("keydown", handleShortcut);
onChange(showState);
window.onhashchange = () => readLocationHash(views.map(({ id }) => id));
window.onhashchange();
