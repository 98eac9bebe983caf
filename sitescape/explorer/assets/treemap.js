// The squarified treemap of Bruls, Huizing and van Wijk: rectangles with given areas, as near to squares as may be.

const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

/** The worst aspect ratio among these areas, laid in a row along `side`. */
function worstRatio(areas, side) {
  const thickness = sumOf(areas) / side;
  return Math.max(...areas.map((area) => Math.max(thickness ** 2 / area, area / thickness ** 2)));
}

/**
 * A box {left, top, width, height} for each size, in the same order; the largest size should come first.
 * Once the areas fall below `minArea`, one last box stands for all the remaining sizes.
 */
export function squarify(sizes, width, height, minArea = 0) {
  const scale = (width * height) / sumOf(sizes);
  const [waiting, boxes] = [sizes.map((size) => size * scale), []];
  let [left, top] = [0, 0];
  while (waiting.length) {
    if (waiting[0] < minArea) return [...boxes, { left, top, width: width - left, height: height - top }];
    const isColumn = width - left >= height - top;
    const side = isColumn ? height - top : width - left;
    const row = [waiting.shift()];
    while (waiting.length && worstRatio([...row, waiting[0]], side) <= worstRatio(row, side)) row.push(waiting.shift());
    const thickness = sumOf(row) / side;
    let along = 0;
    for (const area of row) {
      const length = area / thickness;
      if (isColumn) boxes.push({ left, top: top + along, width: thickness, height: length });
      else boxes.push({ left: left + along, top, width: length, height: thickness });
      along += length;
    }
    if (isColumn) left += thickness;
    else top += thickness;
  }
  return boxes;
}
