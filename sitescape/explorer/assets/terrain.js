// Paints mountains, seen from above at an angle. A horizontal slice of a Gaussian is a disc, so painting the slices
// of all mountains from the ground up hides exactly what lies behind.

import { Labels } from "./labels.js";
import { blend, mix } from "./markers.js";
import { FOOT } from "./peaks.js";

const GROUND = "#f3f6f9";
const MAX_RELIEF = 0.6; // the highest peak, where the ground's radius is 1
const SLICE_PIXELS = 1.25;
const MAX_SLICES = 5000; // of all mountains together
const CONTOUR_STEP = 0.1; // of similarity
const PEAK_LABEL_AREA = 28_000; // square pixels of canvas for each label; more would hide the peaks
const MIN_PEAK_LABELS = 8;
const HEADROOM = 36; // pixels above the highest peak, for its label

/** The peaks in pixels: `at` is the centre of the base, `rise` the height, and `spread` as wide as it is seen. */
function projectPeaks(peaks, { turn, tilt }, width, height) {
  const highest = Math.max(...peaks.map((peak) => peak.height));
  const [squash, sin, cos] = [Math.sin(tilt), Math.sin(turn), Math.cos(turn)];
  const relief = Math.min(MAX_RELIEF, 1.45 / Math.sqrt(peaks.length)); // lower when many, to hide less
  const turned = peaks.map((peak) => ({
    ...peak,
    x: peak.x * cos - peak.y * sin,
    y: (peak.x * sin + peak.y * cos) * squash,
    rise: (relief * Math.cos(tilt) * peak.height) / highest,
  }));
  const top = Math.min(-squash, ...turned.map(({ y, rise }) => y - rise));
  const headroom = Math.min(HEADROOM, height / 8);
  const scale = Math.max(1, Math.min(width / 2, (height - headroom) / (squash - top)));
  const origin = [width / 2, (height + headroom - (squash + top) * scale) / 2];
  const mountains = turned.map((peak) => ({
    ...peak,
    at: [origin[0] + peak.x * scale, origin[1] + peak.y * scale],
    rise: peak.rise * scale,
    spread: peak.spread * scale,
  }));
  return { mountains, origin, scale, squash, highest };
}

/** The discs {mountain, share, x, y, radius, isContour} in painting order. `share` is of the mountain's height. */
function slicesOf({ mountains, highest }) {
  const pixels = Math.max(...mountains.map((mountain) => mountain.rise));
  const count = Math.min(Math.max(40, pixels / SLICE_PIXELS), MAX_SLICES / mountains.length);
  const slices = mountains.flatMap((mountain) => {
    // The foot is nearly flat, so it needs slices by radius as well as by height.
    const levels = Array.from({ length: 13 }, (_, n) => mountain.height * Math.exp(-((FOOT - n / 10) ** 2) / 2));
    for (let level = levels.at(-1); level < mountain.height; level += highest / count) levels.push(level);
    const contours = [];
    for (let level = CONTOUR_STEP; level < mountain.height; level += CONTOUR_STEP) contours.push(level);
    const slice = (isContour) => (level) => {
      const share = level / mountain.height;
      const radius = mountain.spread * Math.sqrt(-2 * Math.log(share));
      const [x, y] = [mountain.at[0], mountain.at[1] - share * mountain.rise];
      return { mountain, level, share, x, y, radius, isContour };
    };
    return [...levels.map(slice(false)), ...contours.map(slice(true))];
  });
  return slices.sort((a, b) => a.level - b.level || a.y - b.y);
}

function traceDisc(context, x, y, radius, squash) {
  context.beginPath();
  context.ellipse(x, y, radius, radius * squash, 0, 0, 2 * Math.PI);
}

/** The light comes from the left. */
function paintSlice(context, { mountain, share, x, y, radius, isContour }, squash) {
  const strength = Math.min(1, Math.max(0, (FOOT - radius / mountain.spread) / 1.9) ** 1.4);
  const colour = mix(GROUND, mountain.colour, 0.04 + 0.96 * strength);
  const light = context.createLinearGradient(x - radius, y, x + radius, y);
  light.addColorStop(0, blend(colour, 255, 0.3 * strength));
  light.addColorStop(0.3, blend(colour, 255, 0.26 * strength));
  light.addColorStop(1, blend(colour, 0, 0.26 * Math.min(strength, 4 * share)));
  traceDisc(context, x, y, radius, squash);
  context.fillStyle = light;
  context.fill();
  if (isContour) context.stroke();
}

/**
 * `peaks` also have a `colour`, and `current` or `faint`. `angle` is {turn, tilt} in radians, and `taken` are boxes
 * that labels keep clear of. Returns a function from a pixel to the cluster whose label or mountain is there.
 */
export function paintTerrain(context, width, height, peaks, angle, taken) {
  const view = projectPeaks(peaks, angle, width, height);
  const { mountains, origin, scale, squash } = view;
  const slices = slicesOf(view);
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  traceDisc(context, ...origin, scale, squash);
  context.fillStyle = GROUND;
  context.fill();
  Object.assign(context, { strokeStyle: "rgb(255 255 255 / 0.55)", lineWidth: 1.5 });
  for (const slice of slices) paintSlice(context, slice, squash);

  const labels = new Labels(context, width, height, taken);
  const summit = ({ at: [x, y], rise }) => [x, y - rise];
  for (const mountain of mountains) labels.reserve(summit(mountain), 3);
  const byPriority = mountains.toSorted((a, b) => b.current - a.current || a.faint - b.faint);
  for (const mountain of byPriority.slice(0, Math.max(MIN_PEAK_LABELS, (width * height) / PEAK_LABEL_AREA))) {
    context.globalAlpha = mountain.faint ? 0.5 : 1;
    labels.labelPeak(mountain.cluster, summit(mountain), width < 500 ? 11 : 12, mountain.current);
  }
  context.globalAlpha = 1;
  const covers = ([px, py], { x, y, radius }) => Math.hypot(px - x, (py - y) / squash) <= radius;
  return (at) => labels.itemAt(at) ?? slices.findLast((slice) => covers(at, slice))?.mountain.cluster;
}
