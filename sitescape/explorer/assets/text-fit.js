// Fits text into a box by measuring it. Text is wrapped or shortened, and never shrunk.

import { FONT } from "./labels.js";

const ruler = document.createElement("canvas").getContext("2d");
const MIN_LETTERS = 4; // fewer say nothing

export function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** At most `maxLines` lines of at most `width` pixels; none if not even the start of the text fits. */
export function fitLines(text, width, maxLines, size, weight) {
  const fits = (line) => textWidth(line, size, weight) <= width;
  const lines = [];
  for (const word of maxLines > 0 ? text.split(/\s+/) : []) {
    const joins = lines.length && (lines.length >= maxLines || fits(`${lines.at(-1)} ${word}`));
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  const cut = lines.map((line) => {
    if (fits(line)) return line;
    const letters = [...line].slice(0, Math.max(0, width / 3));
    while (letters.length && !fits(`${letters.join("")}…`)) letters.pop();
    return letters.length >= MIN_LETTERS ? `${letters.join("").trimEnd()}…` : null;
  });
  return cut.includes(null) ? cut.slice(0, cut.indexOf(null)) : cut;
}
