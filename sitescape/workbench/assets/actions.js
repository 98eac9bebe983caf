// The decisions on sites, each with its button and its key.

import { button, el } from "../../explorer/assets/dom.js";
import { profiles, similarTo, siteOf } from "../../explorer/assets/model.js";
import { itemOfSite } from "./choice.js";
import { merge, review, split, tag } from "./decisions.js";
import { askFor } from "./dialog.js";
import { following, live, reviewOf, tagsOf } from "./live.js";

function askForTags(targets) {
  const suggestions = [...new Set([...live.tagsBySite.values()].flat().map(([, name]) => name))];
  askFor({ title: "Tag", label: "Tags, separated by commas", action: "Add", suggestions }, (tags) => tag(targets, tags));
}

function askForMerge(targets) {
  const sites = targets.map(({ site }) => site);
  const likely = [...similarTo(itemOfSite(sites[0])).map(({ other }) => other), ...profiles].map(siteOf);
  const several = sites.length > 1;
  const question = {
    title: several ? "Merge these sites" : `Merge ${sites[0]}`,
    help: "For one company with several addresses. The site that stays gains the pages, links and tags.",
    label: "The site that stays",
    action: "Merge",
    input: { value: several ? sites[0] : "", placeholder: "example.com" },
    suggestions: several ? sites : [...new Set(likely)].filter((site) => site !== sites[0]),
  };
  askFor(question, (site) => merge(targets, site));
}

function askForSplit([{ site }]) {
  const question = {
    title: `Split ${site}`,
    help: `Make a subdomain or a path a site of its own, such as shop.${site} or ${site}/blog.`,
    label: "Subdomain or path",
    action: "Split",
    input: { value: `${site}/` },
  };
  askFor(question, split);
}

export const ACTIONS = {
  a: { title: "Accept", result: "accepted", run: (targets) => review("accept", targets) },
  r: { title: "Reject", result: "rejected", run: (targets) => review("reject", targets) },
  c: { title: "Clear the decision", run: (targets) => review("reset", targets) },
  t: { title: "Tag", run: askForTags },
  m: { title: "Merge", run: askForMerge },
  s: { title: "Split", run: askForSplit },
};

/** A pressed Accept or Reject clears the decision. */
function actionButton(key, targets) {
  const { title, result, run } = ACTIONS[key];
  const pressed = result && targets.every((target) => reviewOf(target) === result);
  const attributes = { type: "button", title: `Key: ${key}`, "aria-keyshortcuts": key, "aria-pressed": pressed };
  const onclick = () => (pressed ? ACTIONS.c.run : run)(targets);
  return el(result ? `button.button.${result}` : "button.button", { ...attributes, onclick }, pressed ? `${title}ed` : title);
}

export const reviewButtons = (targets) => following("span.buttons", () => ["a", "r"].map((key) => actionButton(key, targets)));

function tagChips(targets) {
  return [...new Set(targets.flatMap(tagsOf))].map((name) => {
    const chip = button(".chip", () => tag(targets, name, true), name, " ×");
    chip.ariaLabel = `Remove the tag ${name}`;
    return chip;
  });
}

export const actionBar = (targets) =>
  el(
    "div.actions",
    reviewButtons(targets),
    el(
      "span.buttons",
      (targets.length === 1 ? ["t", "m", "s"] : ["t", "m"]).map((key) => actionButton(key, targets)),
    ),
    following("p.chips", () => tagChips(targets)),
  );
