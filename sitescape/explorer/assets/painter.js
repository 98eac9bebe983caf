// Paints one frame of a plane: wash, lines, marks, then labels in their order of right.

import { clamp } from "./camera.js";
import { Labels } from "./labels.js";
import { mixed, traceMark } from "./marks.js";

const LABEL_AREA = 7000; // square pixels of canvas for each name
const LABEL_TRIES = 500;
const SMALL_CLUSTER = 24; // its name goes beside its marks, not over them
const FEW = 250; // with no more marks than this in view, labels keep clear of them

/**
 * `scene` has `nodes` (the most important first), `weight(node)` from 0 to 1, `regions`, `wash`, `faintLines`,
 * `lines` ({from, to, colour, dashed, arrow}), `lit` (a Set of the nodes that stand out, or null) and `selection`.
 * Returns the marks and labels as painted, to find what lies under the pointer.
 */
export function paint(context, camera, scene, taken) {
  const { width, height } = camera;
  const project = camera.projection();
  const spacing = Math.sqrt((width * height) / scene.nodes.length) * camera.zoom ** 0.7;
  const largest = clamp(spacing / 2.8, 2.5, Math.min(13, width / 60));
  const radiusOf = (node) => Math.max(scene.lit?.has(node) ? 2.6 : 0, largest * (0.3 + 0.7 * scene.weight(node)));
  const marks = [];
  for (const node of scene.nodes) {
    const at = project(node);
    if (at[0] > -20 && at[0] < width + 20 && at[1] > -20 && at[1] < height + 20) {
      marks.push({ node, at, radius: radiusOf(node), lit: !scene.lit || scene.lit.has(node) });
    }
  }
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  paintWash(context, camera, scene);
  context.globalAlpha = scene.lit ? 0.06 : 0.16;
  for (const [from, to] of scene.faintLines) paintLine(context, project(from), project(to), { colour: "#66717f" }, 0.8);
  context.globalAlpha = 1;
  paintMarks(
    context,
    marks.filter((mark) => !mark.lit),
    true,
  );
  const boldness = clamp(6 / Math.sqrt(scene.lines.length), 0.4, 1);
  context.globalAlpha = 0.8 * boldness;
  for (const line of scene.lines)
    paintLine(context, project(line.from), project(line.to), line, 1.6 * boldness, radiusOf(line.to));
  context.globalAlpha = 1;
  const lit = marks.filter((mark) => mark.lit);
  paintMarks(context, lit, false);
  return { marks, labels: paintLabels(context, camera, scene, lit, taken) };
}

function paintWash(context, camera, { wash, lit }) {
  context.globalAlpha = clamp(1.25 - camera.zoom / 8, 0, 1) * (lit ? 0.4 : 1);
  const size = wash.size * camera.scale;
  if (context.globalAlpha) context.drawImage(wash.canvas, ...camera.projection()(wash), size, size);
}

/** Lines bend to their left, so that a link and its return do not hide each other. */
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

function paintMarks(context, marks, pale) {
  const outlined = marks.length < 1500;
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 1 });
  // Changing the colour is slow, so each is painted in one go, with its important marks on top.
  const byStyle = Map.groupBy(marks.toReversed(), (mark) => mark.node.style);
  for (const [style, same] of byStyle) {
    context.fillStyle = mixed(style.colour, 255, pale ? 0.78 : marks.length > FEW ? 0.2 : 0);
    for (const { at, radius } of same) {
      if (radius < 1.6) {
        context.fillRect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius); // as good as a circle, and quicker
        continue;
      }
      traceMark(context, style, at[0], at[1], radius);
      context.fill();
      if (outlined) context.stroke();
    }
  }
}

function ring(context, node, at, radius, lineWidth) {
  Object.assign(context, { strokeStyle: "#141b24", lineWidth });
  traceMark(context, node.style, ...at, radius);
  context.stroke();
}

function paintLabels(context, camera, scene, marks, taken) {
  const labels = new Labels(context, camera.width, camera.height, taken);
  const selected = marks.find((mark) => mark.node === scene.selection);
  if (selected) {
    ring(context, selected.node, selected.at, selected.radius + 3, 2);
    labels.beside(selected.node, selected.at, selected.radius + 4, true);
  }
  const few = marks.length <= FEW;
  if (few) for (const { at, radius } of marks) labels.keepClear(at, 0.9 * radius);
  const regions = regionsToName(scene.regions, camera, scene.selection);
  const nameRegions = () => regions.forEach((region) => nameRegion(labels, camera, region, few && marks));
  const membersFirst = scene.lit && !scene.selection?.members && few;
  if (!membersFirst) nameRegions();
  // A crowded map names only its most important nodes, and more of them the closer one looks.
  const share = few ? Infinity : clamp(0.1 * camera.zoom ** 1.2, 0, 1);
  let room = (share * camera.width * camera.height) / LABEL_AREA;
  for (const { node, at, radius } of marks.slice(0, LABEL_TRIES)) {
    if (room < 1) break;
    if (node === scene.selection || !labels.beside(node, at, radius)) continue;
    room--;
    if (few) continue;
    // In a crowd, a ring shows which mark the name belongs to.
    ring(context, node, at, radius, 1);
    labels.keepClear(at, radius);
  }
  if (membersFirst) {
    context.globalAlpha = 0.6;
    nameRegions();
    context.globalAlpha = 1;
  }
  return labels;
}

/** A region gives way to its children when it fills much of the canvas. */
function regionsToName(regions, camera, selection) {
  return regions.flatMap((region) => {
    const { cluster, children, radius } = region;
    const descend = () => regionsToName(children, camera, selection);
    if (selection?.members && cluster !== selection && !cluster.path?.includes(selection)) return descend();
    const large = camera.zoom > 1.5 && radius * camera.scale > 0.25 * Math.min(camera.width, camera.height);
    return children.length && (large || cluster === selection) ? descend() : [region];
  });
}

/** `sparse` are the marks in view, if they are few enough to leave gaps. */
function nameRegion(labels, camera, region, sparse) {
  const { cluster, members } = region;
  const project = camera.projection();
  const [x, y] = project(region);
  if (x < 0 || x > camera.width || y < 0 || y > camera.height) return;
  const size = Math.round(clamp(camera.width / 45, 11, cluster.parent ? 13 : sparse ? 16 : 14));
  if (sparse && members.length <= SMALL_CLUSTER) {
    const others = sparse.filter(({ node }) => !node.path.includes(cluster)).map(({ at }) => at);
    if (labels.among(cluster, members.map(project), others, size)) return;
  }
  labels.over(cluster, [x, y], size);
}
