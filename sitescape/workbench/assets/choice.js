// What a decision applies to. A target is {key, site, label}: a profile, or a site that was found after the page loaded.

import { extension } from "../../explorer/assets/extension.js";
import { profileOfSite, siteOf } from "../../explorer/assets/model.js";
import { navigate, onChange, state } from "../../explorer/assets/state.js";

export const { marked } = extension;
export const choice = { site: null }; // chosen in one of the workbench's views

export const inOwnView = () => extension.views.some(({ id }) => id === state.view);

const siteItems = new Map();

/** The one object that stands for a site in `marked`. */
export function itemOfSite(site) {
  if (!siteItems.has(site)) siteItems.set(site, profileOfSite(site) ?? { key: site, label: site });
  return siteItems.get(site);
}

export const targetOf = (item) => ({ key: item.key, site: siteOf(item), label: item.label });
export const targetOfSite = (site) => ({ key: site, site, label: itemOfSite(site).label });

export function currentTargets() {
  if (marked.size) return [...marked].map(targetOf);
  if (choice.site) return [targetOfSite(choice.site)];
  return state.selection?.kind === "profile" ? [targetOf(state.selection)] : [];
}

export function chooseSite(site) {
  choice.site = site;
  navigate(state.view, null);
}

export function mark(items) {
  marked.clear();
  for (const item of items) marked.add(item);
  navigate(state.view, null);
}

export function toggleMark(item) {
  const items = new Set(marked);
  if (!items.delete(item)) items.add(item);
  mark(items);
}

let lastState = {};
onChange(() => {
  if (state.selection || state.view !== lastState.view) marked.clear();
  if (state.selection || state.view !== lastState.view || state.query !== lastState.query) choice.site = null;
  lastState = { ...state };
});
