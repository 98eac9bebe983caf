// Shared state: the view, selection, search and filters. The address holds them all, so Back, reload and links work.

import { KINDS, lookUp } from "./model.js";
import { wordsOf } from "./text.js";

/**
 * `filters` are the views' own settings, as strings by name. `restored` says that the state was read from the address,
 * and `missing` is the key of a selection there that the report does not have.
 */
export const state = { view: "", selection: null, query: "", words: [], filters: {}, restored: false, missing: null };
const listeners = [];
let wasTyping = false;

export const onChange = (listener) => listeners.push(listener);

function applyState(changes) {
  Object.assign(state, changes);
  state.words = wordsOf(state.query);
}

export function notifyListeners() {
  for (const listener of listeners) listener();
}

/** Such as #list?profile=acme.com&q=pumps. Items go by their keys, since ranks change with every map. */
function addressOfState() {
  const { view, selection, query, filters } = state;
  const entries = [[selection?.kind, selection?.key], ["q", query], ...Object.entries(filters)];
  const parameters = String(new URLSearchParams(entries.filter(([, value]) => value)));
  // Absolute, because in a frame a relative address may be resolved against that of the page around it.
  return Object.assign(new URL(location.href), { hash: parameters ? `${view}?${parameters}` : view }).href;
}

/** A run of keystrokes makes one entry in the history. */
function changeState(changes, typing = false) {
  applyState({ ...changes, restored: false, missing: null });
  const address = addressOfState();
  if (typing && wasTyping) history.replaceState(null, "", address);
  else if (address !== location.href) history.pushState(null, "", address);
  wasTyping = typing;
  notifyListeners();
}

export const navigate = (view, selection = state.selection, filters = {}) =>
  changeState({ view, selection, filters: { ...state.filters, ...filters } });

/** Select an item; null clears the selection. */
export const select = (item) => navigate(state.view, item ?? null);

export const search = (query, { typing = false } = {}) => changeState({ query, selection: null }, typing);

export const clearSearch = () => changeState({ query: "" });

/** Put filters that a view has already applied in the address, without a new entry in the history. */
export function rememberFilters(filters) {
  if (Object.entries(filters).every(([name, value]) => (state.filters[name] || "") === (value || ""))) return;
  state.filters = { ...state.filters, ...filters };
  history.replaceState(null, "", addressOfState());
}

export function readLocationHash(viewIds) {
  const [, id, parameters] = location.hash.match(/^#?([\w-]*)\??(.*)/);
  const { q: query = "", ...filters } = Object.fromEntries(new URLSearchParams(parameters));
  const kind = KINDS.find((name) => name in filters);
  const key = filters[kind] ?? null;
  for (const name of KINDS) delete filters[name];
  const selection = lookUp(kind, key) ?? null;
  const view = viewIds.includes(id) ? id : viewIds[0];
  applyState({ view, selection, query, filters, restored: true, missing: selection ? null : key });
  wasTyping = false;
  notifyListeners();
}
