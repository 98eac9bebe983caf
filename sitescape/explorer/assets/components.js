// Small components shared by the views and the panel.

import { button, el, paged, section } from "./dom.js";
import { focusPanel } from "./focus.js";
import { swatch } from "./markers.js";
import { countOf, profileOfSite } from "./model.js";
import { memberCount } from "./search.js";
import { search, select } from "./state.js";

/** A button with an item's name, which selects the item. Pressed by key, it also takes the focus to the details. */
export function itemButton(item) {
  function choose({ currentTarget, detail: clicks }) {
    select(item);
    if (!clicks) focusPanel(currentTarget);
  }
  return button(".pick", choose, swatch(item.style), el("span", item.label));
}

/** The way back from an opened community, and its size. */
export const drillPath = (opened) =>
  opened && [
    button(".more", () => select(null), "‹ All communities"),
    opened.path.map(itemButton),
    el("span.figure", ` · ${memberCount(opened, countOf)}`),
  ];

export const siteButton = (site) => (profileOfSite(site) ? itemButton(profileOfSite(site)) : el("span.plain", site));

export const itemRow = (item, figure, remark) =>
  el(
    "li",
    el("div.line", itemButton(item), figure != null && el("span.figure", figure)),
    remark ? el("p.remark", remark) : null,
  );

/** A section of the panel that lists items, if there are any. */
export const listing = (heading, items, { draw = (item) => itemRow(item), first = 8, note } = {}) =>
  items.length > 0 && section(heading, note && el("p.remark.note", note), paged(items, draw, { first }));

/** Phrases as buttons that search for the phrase. */
export const chips = (words) =>
  el(
    "p.chips",
    words.map((word) => button(".chip", () => search(word), word)),
  );

/** Large figures with their captions, from [figure, caption] pairs. */
export const figures = (pairs) =>
  el(
    "dl.figures",
    pairs.filter(Boolean).map(([figure, caption]) => el("div", el("dt", caption), el("dd", figure))),
  );
