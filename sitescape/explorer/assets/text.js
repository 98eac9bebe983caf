// Formatting of text, numbers and dates.

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const pluralise = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const phrases = (text) => (text ? text.split(", ") : []);
export const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text);

/** A first word with a capital of its own, such as "eSports", stays as it is. */
export const capitalise = (text) => (/^\S*\p{Lu}/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** For searching: without case, accents and apostrophes, and with one space for other punctuation but & + and #. */
export const foldText = (text) =>
  text
    .replace(/['’‘ʼ`´\u00ad™®]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[^\p{L}\p{N}\p{M}\p{Sc}&+#]+/gu, " ")
    .trim();

/** The folded words. The parts of "acme.com" or "coca-cola" stay together. */
export const wordsOf = (text) => text.split(/\s+/).map(foldText).filter(Boolean);

export const formatDate = (iso) => new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
export const formatDateTime = (iso) => `${formatDate(iso)}, ${iso.slice(11, 16)} UTC`;

/** Lines of about `width` characters, broken between words. */
export function wrapText(text, width) {
  const lines = [];
  for (const word of text.split(/\s+/)) {
    if (lines.length && lines.at(-1).length + word.length < width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(shorten(word, 2 * width));
  }
  return lines;
}
