// Adds the workbench to the explorer, and decides when the page is loaded again with newer data.

import { data } from "../../explorer/assets/data.js";
import { extension } from "../../explorer/assets/extension.js";
import { onChange, state } from "../../explorer/assets/state.js";
import { inWorkbenchWords } from "./advice.js";
import { call } from "./api.js";
import { inOwnView, marked } from "./choice.js";
import { correctionColumn } from "./corrections.js";
import { addHeader } from "./header.js";
import { handleKey } from "./keys.js";
import { addLasso } from "./lasso.js";
import { following, isBusy, isOutdated, listen, live, openUpdated, poll, updateViews } from "./live.js";
import { notify, notifyError, reporting } from "./notice.js";
import { actionsFor, ownPanel, sectionsFor } from "./panel.js";
import { askView } from "./views/ask.js";
import { collectView } from "./views/collect.js";
import { reviewView } from "./views/review.js";

const QUICK_BUILD_SECONDS = 2.5; // a slower update waits to be asked for

Object.assign(extension, {
  views: [collectView, reviewView, askView],
  panel: ownPanel,
  panelActions: actionsFor,
  panelSections: sectionsFor,
  stakeholderColumns: [correctionColumn],
  changeable: (draw) => following("span", draw),
  advice: inWorkbenchWords,
  onMap: addLasso,
});

const canReload = () => !inOwnView() && !marked.size && !document.querySelector("dialog");

let inputs = 0;
for (const name of ["pointerdown", "keydown", "wheel"]) addEventListener(name, () => inputs++, true);

/** Nobody asked for this update, so it is dropped if the user does anything meanwhile. */
const updateIfQuick = reporting(async () => {
  const [quick, inputsBefore] = [live.buildSeconds < QUICK_BUILD_SECONDS, inputs];
  if (!quick || !isOutdated() || isBusy() || !canReload()) return;
  await call("refresh");
  if (inputs === inputsBefore && canReload()) location.reload();
});

function showResult() {
  const { status, step, error } = live.task;
  if (status === "failed") return notifyError({ message: error });
  if (status === "stopped") return notify("Stopped. What was fetched is kept.");
  const view = { Mapping: "map", "Finding stakeholders": "stakeholders" }[step];
  if (!view) return;
  if (view === state.view && canReload()) return updateViews(canReload);
  const text = view === "map" ? "The new map is ready." : "The search for stakeholders has finished.";
  notify(text, { action: ["Show", () => openUpdated(view)], lasting: true });
}

let shownView;
onChange(() => {
  document.body.classList.toggle("own-view", inOwnView());
  if (shownView && shownView !== state.view) updateIfQuick();
  shownView = state.view;
});
listen("finished", showResult);
document.addEventListener("keydown", handleKey);
addHeader();
if (!location.hash && data.clusters.length) history.replaceState(null, "", "#map");
poll().then(updateIfQuick);
