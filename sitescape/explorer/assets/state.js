// The one view, selection and search that all parts share. The address keeps the first two, so Back works.

import { lookUp } from "./model.js";
import { folded } from "./text.js";

export const state = { view: "", selection: undefined, query: "", words: [] };
const listeners = [];

export const onChange = (listener) => listeners.push(listener);

function announce() {
  for (const listener of listeners) listener();
}

export function go(view, selection = state.selection) {
  Object.assign(state, { view, selection });
  const address = `#${[view, ...(selection ? [selection.kind, selection.id] : [])].join("/")}`;
  if (location.hash !== address) location.hash = address;
  announce();
}

/** Select a thing, or with null nothing. */
export const select = (thing) => go(state.view, thing ?? null);

export function search(query) {
  Object.assign(state, { query, words: folded(query).split(/\s+/).filter(Boolean) });
  select(null);
}

export function followAddress(viewIds) {
  const [id, kind, selected] = location.hash.slice(1).split("/");
  const [view, selection] = [viewIds.includes(id) ? id : viewIds[0], lookUp(kind, Number(selected)) ?? null];
  if (view === state.view && selection === state.selection) return;
  Object.assign(state, { view, selection });
  announce();
}

/** Whether a thing is the selection, lies inside it or holds it. */
export const touchesSelection = (thing) =>
  thing === state.selection || Boolean(thing.path?.includes(state.selection) || state.selection?.path?.includes(thing));
