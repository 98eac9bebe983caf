// What the figures mean, in the words that every view uses.

import { data } from "./data.js";

export const SIMILARITY = "Similarity is how alike a community's members are, from 0 to 1.";
export const DEVIATION = "Deviation is low when all of them fit it equally well.";
export const PAIR_SIMILARITY = "The figure is the similarity of their text and links, from 0 to 1.";

/** The measure by which profiles are ranked and their markers sized. */
export const MEASURE =
  data.measure === "pagerank"
    ? {
        title: "Importance",
        best: "Most important",
        meaning: "Importance is PageRank: how many important sites link to it. The highest is 100.",
      }
    : {
        title: "Typicality",
        best: "Most typical",
        meaning: `Typicality is how many other ${data.noun}s resemble it, and how closely. The highest is 100.`,
      };
