// Reads the numbers in a user's column as people write them: "1,200", "$3.5M", "(40)", "1.234,5 €", "12%".

const AMOUNT = /^(\(?)([-−+]?)(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3})?([-−]?)(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?(\D{0,12})$/u;
const UNIT = /^(k|thousand|mm|mn|mio\.?|million|m|bn|mrd\.?|billion|b)?(?:\p{Sc}|%|\+|usd|eur|gbp|chf)?\)?$/u;
const MIN_NUMERIC_SHARE = 0.8; // the rest may be "n/a" or "unknown"

function multiplierOf(unit = "") {
  if (/^(b|mrd)/.test(unit)) return 1e9;
  if (unit.startsWith("m")) return 1e6;
  return unit ? 1e3 : 1;
}

function parseNumber(text, decimalComma) {
  const [, bracket, sign, innerSign, digits, exponent = "", rest] = text.replace(/[\s'’]/g, "").match(AMOUNT) ?? [];
  const unit = rest?.toLowerCase().match(UNIT);
  if (!unit) return null;
  const plain = decimalComma ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", "");
  const value = Number(plain + exponent) * multiplierOf(unit[1]);
  if (Number.isNaN(value)) return null;
  return bracket || /[-−]/.test(sign + innerSign) ? -value : value;
}

/** A function from a cell to its number or null, if these cells are mostly numbers; else null. */
export function numberReader(cells) {
  const filled = cells.filter((cell) => cell?.trim());
  const count = (pattern) => filled.filter((cell) => pattern.test(cell)).length;
  // A separator before exactly three digits may be either kind, so the column's other cells decide.
  const commas = count(/,(\d{1,2}|\d{4,})\D*$|\.\d{3}[.,]\d/);
  const points = count(/\.(\d{1,2}|\d{4,})\D*$|,\d{3}[.,]\d/);
  const read = (cell) => (cell ? parseNumber(cell, commas > points) : null);
  const numbers = filled.filter((cell) => read(cell) !== null).length;
  return numbers > 0 && numbers >= MIN_NUMERIC_SHARE * filled.length ? read : null;
}
