// What changes while the page is open: the decisions and the background task. New pages and maps need a reload.

import { data } from "../../explorer/assets/data.js";
import { el, fill } from "../../explorer/assets/dom.js";
import { revision, setClusterName, setWithdrawn } from "../../explorer/assets/model.js";
import { notifyListeners, state } from "../../explorer/assets/state.js";
import { call } from "./api.js";
import { clearNotice, notify, notifyError, reporting } from "./notice.js";

const POLL_MS = { busy: 600, idle: 3000 };

export const live = { task: null, buildSeconds: Infinity };

const liveEvents = new EventTarget();

/** The events: "decisions" when the store has changed, "task" when the task's state has, and "finished". */
export const listen = (name, listener) => liveEvents.addEventListener(name, listener);
const announce = (name) => liveEvents.dispatchEvent(new Event(name));

export const isBusy = () => ["running", "stopping"].includes(live.task?.status);
export const isOutdated = () => live.version !== data.live.version;

const drawers = new WeakMap();

/** An element that is drawn again whenever the decisions change, for as long as it is in the page. */
export function following(selector, draw) {
  const node = el(`${selector}.follows`, [draw()]);
  drawers.set(node, draw);
  return node;
}

function redrawFollower(node) {
  const focused = [...node.querySelectorAll("button")].indexOf(document.activeElement);
  fill(node, drawers.get(node)());
  node.querySelectorAll("button")[focused]?.focus();
}

let shownRevision = revision;

export function setDecisions({ reviews, tags, withdrawn, names, last_step: lastStep, version }) {
  const tagsBySite = Map.groupBy(tags, ([site]) => site);
  Object.assign(live, { reviews: new Map(reviews), withdrawn: new Set(withdrawn), tagsBySite, lastStep, version });
  setWithdrawn(live.withdrawn);
  for (const [id, name] of names) setClusterName(id, name);
  if (state.view && shownRevision !== revision) notifyListeners();
  shownRevision = revision;
  document.querySelectorAll(".follows").forEach(redrawFollower);
  announce("decisions");
}

export const reviewOf = ({ key, site }) => live.reviews.get(key) ?? live.reviews.get(site);
export const tagsOf = ({ site }) => (live.tagsBySite.get(site) ?? []).map(([, tag]) => tag);

async function applyState({ task, version, build_seconds: buildSeconds }) {
  const [wasBusy, changed] = [isBusy(), JSON.stringify(task) !== JSON.stringify(live.task)];
  Object.assign(live, { task, buildSeconds });
  if (changed) announce("task");
  const finished = wasBusy && !isBusy();
  const known = live.version;
  if (version !== known) {
    const decisions = await call("decisions");
    if (live.version === known) setDecisions(decisions); // else a decision has brought newer ones meanwhile
  }
  if (finished) announce("finished");
}

let pollTimer;
let unreachable = false;

/** Sends a request that is answered with the server's state, and keeps asking for that. */
export async function requestState(name = "state", given) {
  try {
    await applyState(await call(name, given));
  } finally {
    clearTimeout(pollTimer);
    pollTimer = setTimeout(poll, isBusy() ? POLL_MS.busy : POLL_MS.idle);
  }
}

export async function poll() {
  try {
    await requestState();
    if (unreachable) clearNotice();
    unreachable = false;
  } catch (error) {
    if (!unreachable) notifyError(error);
    unreachable = true;
  }
}

/** Loads the page again with the store's present data. `beforeReload` may return false to prevent that. */
export const updateViews = reporting(async (beforeReload) => {
  notify("Updating the views…", { lasting: true });
  await call("refresh");
  if (beforeReload?.() === false) return clearNotice();
  location.reload();
});

export const openUpdated = (view) => updateViews(() => history.pushState(null, "", `#${view}`));

setDecisions(data.live.decisions);
