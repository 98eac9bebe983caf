// Paints one frame of a graph canvas: background, lines, markers, then labels in priority order.

import { clamp } from "./camera.js";
import { Labels } from "./labels.js";
import { blend, traceMarker } from "./markers.js";

const LABEL_AREA = 7000; // square pixels of canvas per label
const LABEL_TRIES = 500;
const LABELLED_PEERS = 8;
const SMALL_CLUSTER = 24; // its label goes beside its markers, not over them
const MAX_SPARSE_MARKERS = 250; // with no more markers than this in view, labels keep clear of them

/**
 * `scene` has `nodes` (the most important first), `weight(node)` from 0 to 1, `regions`, `background`, `faintLines`,
 * `lines` ({from, to, colour, dashed, arrow}), `highlighted` (a Set of nodes or null),
 * and `selection`.
 * Returns the markers and labels as painted, for hit testing.
 */
export function paint(context, camera, scene, taken) {
  const { width, height } = camera;
  const project = camera.projection();
  const spacing = Math.sqrt((width * height) / scene.nodes.length) * camera.zoom ** 0.7;
  const largest = clamp(spacing / 2.8, 2.5, Math.min(13, width / 60));
  const radiusOf = (node) =>
    Math.max(scene.highlighted?.has(node) ? 2.6 : 0, largest * (0.3 + 0.7 * scene.weight(node)));
  const markers = [];
  for (const node of scene.nodes) {
    const at = project(node);
    if (at[0] > -20 && at[0] < width + 20 && at[1] > -20 && at[1] < height + 20) {
      markers.push({
        node,
        at,
        radius: radiusOf(node),
        highlighted: !scene.highlighted || scene.highlighted.has(node),
      });
    }
  }
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  paintBackground(context, camera, scene);
  context.globalAlpha = scene.highlighted ? 0.06 : 0.16;
  for (const [from, to] of scene.faintLines) paintLine(context, project(from), project(to), { colour: "#66717f" }, 0.8);
  context.globalAlpha = 1;
  paintMarkers(
    context,
    markers.filter((marker) => !marker.highlighted),
    true,
  );
  const lineEmphasis = clamp(6 / Math.sqrt(scene.lines.length), 0.4, 1);
  context.globalAlpha = 0.8 * lineEmphasis;
  for (const line of scene.lines)
    paintLine(context, project(line.from), project(line.to), line, 1.6 * lineEmphasis, radiusOf(line.to));
  context.globalAlpha = 1;
  const highlighted = markers.filter((marker) => marker.highlighted);
  paintMarkers(context, highlighted, false);
  return { markers, labels: paintLabels(context, camera, scene, markers, taken) };
}

function paintBackground(context, camera, { background, highlighted }) {
  context.globalAlpha = clamp(1.25 - camera.zoom / 8, 0, 1) * (highlighted ? 0.4 : 1);
  const size = background.size * camera.scale;
  if (context.globalAlpha) context.drawImage(background.canvas, ...camera.projection()(background), size, size);
}

/** Lines bend to their left, so that links in opposite directions do not hide each other. */
function paintLine(context, [x0, y0], [x1, y1], { colour, dashed, arrow }, lineWidth, clearance = 0) {
  const bend = dashed ? 0 : 0.12;
  const [cx, cy] = [(x0 + x1) / 2 + (y1 - y0) * bend, (y0 + y1) / 2 - (x1 - x0) * bend];
  Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth });
  context.setLineDash(dashed ? [2, 4] : []);
  context.beginPath();
  context.moveTo(x0, y0);
  context.quadraticCurveTo(cx, cy, x1, y1);
  context.stroke();
  context.setLineDash([]);
  if (!arrow) return;
  const angle = Math.atan2(cy - y1, cx - x1);
  context.beginPath();
  const tip = [x1 + Math.cos(angle) * (clearance + 1), y1 + Math.sin(angle) * (clearance + 1)];
  context.moveTo(...tip);
  for (const turn of [-0.4, 0.4])
    context.lineTo(tip[0] + 9 * Math.cos(angle + turn), tip[1] + 9 * Math.sin(angle + turn));
  context.fill();
}

function paintMarkers(context, markers, pale) {
  const outlined = markers.length < 1500;
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 1 });
  // Changing the colour is slow, so each is painted in one batch, with its important markers on top.
  const byStyle = Map.groupBy(markers.toReversed(), (marker) => marker.node.style);
  for (const [style, same] of byStyle) {
    context.fillStyle = blend(style.colour, 255, pale ? 0.78 : markers.length > MAX_SPARSE_MARKERS ? 0.2 : 0);
    for (const { at, radius } of same) {
      if (radius < 1.6) {
        context.fillRect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius); // as good as a circle, and quicker
        continue;
      }
      traceMarker(context, style, at[0], at[1], radius);
      context.fill();
      if (outlined) context.stroke();
    }
  }
}

function ring(context, node, at, radius, lineWidth) {
  Object.assign(context, { strokeStyle: "#141b24", lineWidth });
  traceMarker(context, node.style, ...at, radius);
  context.stroke();
}

function paintLabels(context, camera, scene, allMarkers, taken) {
  const markers = allMarkers.filter((marker) => marker.highlighted);
  const labels = new Labels(context, camera.width, camera.height, taken);
  const sparse = markers.length <= MAX_SPARSE_MARKERS;
  if (sparse) for (const { at, radius } of markers) labels.reserve(at, 0.9 * radius);
  const labelled = labelSelection(context, labels, scene, markers);
  const regions = regionsToLabel(scene.regions, camera, scene.selection);
  const labelRegions = () => regions.forEach((region) => labelRegion(labels, camera, region, allMarkers));
  const membersFirst = scene.highlighted && !scene.selection?.members && sparse;
  if (!membersFirst) labelRegions();
  // A crowded map labels only its most important nodes, and more of them as the zoom increases.
  const share = sparse ? Infinity : clamp(0.1 * camera.zoom ** 1.2, 0, 1);
  let labelBudget = (share * camera.width * camera.height) / LABEL_AREA;
  for (const { node, at, radius } of markers.slice(0, LABEL_TRIES)) {
    if (labelBudget < 1) break;
    if (labelled.has(node) || !labels.labelNode(node, at, radius)) continue;
    labelBudget--;
    if (sparse) continue;
    // On a crowded map, a ring shows which marker the label belongs to.
    ring(context, node, at, radius, 1);
    labels.reserve(at, radius);
  }
  if (membersFirst) {
    context.globalAlpha = 0.6;
    labelRegions();
    context.globalAlpha = 1;
  }
  return labels;
}

/** The nodes at the other end of the selection's first lines, which are its closest. */
export const peersOf = ({ lines, selection }) =>
  [...new Set(lines.map(({ from, to }) => (from === selection ? to : from)))].slice(0, LABELLED_PEERS);

/** The selected node and its peers are always labelled. Returns them. */
function labelSelection(context, labels, scene, markers) {
  const nodes = scene.selection && !scene.selection.members ? [scene.selection, ...peersOf(scene)] : [];
  for (const { node, at, radius } of nodes.flatMap((node) => markers.find((marker) => marker.node === node) ?? [])) {
    const strong = node === scene.selection;
    if (strong) ring(context, node, at, radius + 3, 2);
    labels.labelNode(node, at, strong ? radius + 4 : radius, { strong, required: true });
  }
  return new Set(nodes);
}

/** A region's children are labelled instead of it when it fills much of the canvas. */
function regionsToLabel(regions, camera, selection) {
  return regions.flatMap((region) => {
    const { cluster, children, radius } = region;
    if (!cluster.size) return []; // all its members are withdrawn
    const descend = () => regionsToLabel(children, camera, selection);
    if (selection?.members && cluster !== selection && !cluster.path?.includes(selection)) return descend();
    const large = camera.zoom > 1.5 && radius * camera.scale > 0.25 * Math.min(camera.width, camera.height);
    return children.length && (large || cluster === selection) ? descend() : [region];
  });
}

/** `markers` are those in view. A label goes between them only if they are few enough to leave gaps. */
function labelRegion(labels, camera, region, markers) {
  const sparse = markers.length <= MAX_SPARSE_MARKERS;
  const { cluster, members } = region;
  const project = camera.projection();
  const anchors = region.anchors
    .map(project)
    .filter(([x, y]) => x > 0 && x < camera.width && y > 0 && y < camera.height);
  if (!anchors.length) return;
  const size = Math.round(clamp(camera.width / 45, 11, cluster.parent ? 13 : 14));
  if (sparse && members.length <= SMALL_CLUSTER) {
    const others = markers.filter(({ node }) => !node.path.includes(cluster)).map(({ at }) => at);
    if (labels.labelSmallCluster(cluster, members.map(project), others, size)) return;
    // A backdrop would hide the few markers that it names.
    const own = markers.filter(({ node }) => node.path.includes(cluster));
    own.some((marker) => labels.callOutCluster(cluster, marker, size));
    return;
  }
  labels.labelLargeCluster(cluster, anchors, size);
}
