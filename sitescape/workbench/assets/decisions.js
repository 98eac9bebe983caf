// Sends decisions, and undoes them. One is shown only after the server has committed it.

import { setClusterName, stakeholders } from "../../explorer/assets/model.js";
import { pluralise } from "../../explorer/assets/text.js";
import { call } from "./api.js";
import { mark, marked } from "./choice.js";
import { isBusy, live, setDecisions } from "./live.js";
import { notify, notifyError } from "./notice.js";

const PAST_TENSE = { accept: "Accepted", reject: "Rejected", reset: "Cleared the decision on" };

// The requests that undo this tab's decisions, the latest last. The store itself can undo reviews only.
const undoRequests = JSON.parse(sessionStorage.getItem("undo") ?? "[]");
const saveUndoRequests = () => sessionStorage.setItem("undo", JSON.stringify(undoRequests));

/** Results that also change the explorer's data. */
const applyResult = {
  rename: ({ cluster }, { name }) => setClusterName(cluster, name),
  correct({ company, site, name }, { row }) {
    const shown = stakeholders.find((one) => one.company === company && one.site === site && one.name === name);
    if (shown) Object.assign(shown, row ?? { type: "none" }, { checked: !row || row.source === "correction" });
  },
};

let lastDecision = Promise.resolve();

/** Runs the work after all earlier decisions, so that quick keys keep their order. Resolves to its success. */
function inTurn(work) {
  if (isBusy() && !["Crawling", "Searching"].includes(live.task.step)) {
    notify("This decision is saved as soon as the running step has finished…", { lasting: true });
  }
  lastDecision = lastDecision.then(work).then(
    () => true,
    (error) => (notifyError(error), false),
  );
  return lastDecision;
}

async function send(name, given) {
  const { result, decisions } = await call(name, given);
  applyResult[name]?.(given, result);
  setDecisions(decisions);
  return result;
}

const decide = (name, given, description, inverse) =>
  inTurn(async () => {
    const { lastStep } = live;
    const result = await send(name, given);
    // An undo would take back an earlier decision.
    if (!inverse && live.lastStep === lastStep) return notify("That changed nothing.");
    undoRequests.push(inverse ? [name, { ...given, ...inverse(result) }, description] : ["undo", {}]);
    saveUndoRequests();
    notify(description, { action: ["Undo", undo] });
  });

export const undo = () =>
  inTurn(async () => {
    const [name, given, description] = undoRequests.pop() ?? ["undo", {}];
    saveUndoRequests();
    const result = await send(name, given);
    notify(`Undone: ${description ?? result}`);
  });

const describeTargets = (targets) => (targets.length === 1 ? targets[0].label : pluralise(targets.length, "site"));
const sitesOf = (targets) => [...new Set(targets.map(({ site }) => site))];

export async function review(decision, targets) {
  const sites = targets.map(({ key }) => key);
  const saved = await decide("review", { decision, sites }, `${PAST_TENSE[decision]} ${describeTargets(targets)}`);
  if (saved && marked.size && targets.length === marked.size) mark([]);
  return saved;
}

export function tag(targets, tags, remove = false) {
  const description = `${remove ? "Removed the tag" : "Added the tag"} “${tags}”: ${describeTargets(targets)}`;
  return decide("tag", { sites: sitesOf(targets), tags, remove }, description);
}

export async function merge(targets, site) {
  const merged = targets.filter((target) => target.site !== site);
  const saved = await decide("merge", { site, others: sitesOf(merged) }, `Merged ${describeTargets(merged)} into ${site}`);
  if (saved && marked.size) mark([]);
  return saved;
}

export const split = (prefix) => decide("split", { prefix }, `Made ${prefix} a site of its own`);

export const rename = (cluster, name) =>
  decide("rename", { cluster: cluster.id, name }, `Renamed ${cluster.label}`, ({ previous }) => ({ name: previous }));

export const correct = ({ company, site, name }, type) =>
  decide("correct", { company, site, name, type }, `Corrected ${name}`, ({ previous }) => ({ type: previous }));
