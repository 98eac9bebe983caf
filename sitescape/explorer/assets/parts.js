// Small pieces that several views and the panel share.

import { button, el } from "./dom.js";
import { swatch } from "./marks.js";
import { profileOfSite } from "./model.js";
import { search, select } from "./state.js";

/** A thing's name, which selects it. */
export const pick = (thing) => button(".pick", () => select(thing), swatch(thing.style), el("span", thing.label));

export const pickSite = (site) => (profileOfSite(site) ? pick(profileOfSite(site)) : el("span.plain", site));

export const pickRow = (thing, figure, remark) =>
  el(
    "li",
    el("div.line", pick(thing), figure != null && el("span.figure", figure)),
    remark ? el("p.remark", remark) : null,
  );

/** Phrases, each of which searches for itself. */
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
