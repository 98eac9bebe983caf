// The shape and position of each community's mountain.

const PEAK_ROUNDS = 120;
const PEAK_SPACING = 2.25; // in spreads

/** The radius, in spreads, at which a mountain is cut off. */
export const FOOT = 2.7;

/**
 * A Gaussian for each cluster, around the origin and within a distance of 1. Its height is the cluster's similarity.
 * Its volume is 2π · height · spread², so the spread follows √(size / height).
 */
export function peaksOf(clusters) {
  const peaks = clusters.map((cluster) => {
    const height = Math.max(cluster.isim, 0.01);
    return { cluster, x: cluster.x, y: cluster.y, height, spread: Math.sqrt(cluster.size / height) };
  });
  // Start crowded, in the map's arrangement, so that pushing them apart leaves no gaps.
  const crowded = 2.4 * Math.hypot(...peaks.map((peak) => peak.spread));
  const scale = crowded / (centrePeaks(peaks, 0) || 1);
  // A small offset gives peaks at one position a direction in which to separate.
  for (const [n, peak] of peaks.entries()) {
    peak.x = peak.x * scale + (peak.spread * Math.cos(n)) / 100;
    peak.y = peak.y * scale + (peak.spread * Math.sin(n)) / 100;
  }
  for (let round = 0; round < PEAK_ROUNDS; round++) separatePeaks(peaks);
  const reach = centrePeaks(peaks, FOOT);
  return peaks.map((peak) => ({ ...peak, x: peak.x / reach, y: peak.y / reach, spread: peak.spread / reach }));
}

/** Move the peaks around the origin, and return how far they reach with a radius of so many `spreads`. */
function centrePeaks(peaks, spreads) {
  for (const axis of ["x", "y"]) {
    const edges = peaks.flatMap((peak) => [-1, 1].map((side) => peak[axis] + side * spreads * peak.spread));
    const middle = (Math.min(...edges) + Math.max(...edges)) / 2;
    for (const peak of peaks) peak[axis] -= middle;
  }
  return Math.max(...peaks.map(({ x, y, spread }) => Math.hypot(x, y) + spreads * spread));
}

function separatePeaks(peaks) {
  for (const [n, one] of peaks.entries()) {
    for (const other of peaks.slice(n + 1)) {
      const [dx, dy] = [other.x - one.x, other.y - one.y];
      const push = 0.3 * ((PEAK_SPACING * (one.spread + other.spread)) / Math.hypot(dx, dy) - 1);
      if (push <= 0) continue;
      Object.assign(one, { x: one.x - push * dx, y: one.y - push * dy });
      Object.assign(other, { x: other.x + push * dx, y: other.y + push * dy });
    }
  }
}
