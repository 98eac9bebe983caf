// The Tiles view: a treemap of the communities by size, down to their members.

import { drillPath } from "../components.js";
import { button, el, fill } from "../dom.js";
import { rovingFocus } from "../focus.js";
import { blend } from "../markers.js";
import { countOf, topClusters } from "../model.js";
import { containsMatch, filterMatches, matches, memberCount } from "../search.js";
import { collapsePanel } from "../sheet.js";
import { navigate, select, state } from "../state.js";
import { fitLines, textWidth } from "../text-fit.js";
import { number, phrases } from "../text.js";
import { squarify } from "../treemap.js";

const TILE = { gap: 2, padding: 3, leading: 15, heading: 24, fontSize: 12 };
const MIN_NESTED_AREA = 3800; // square pixels; smaller subcommunities share one tile, as their names would not fit
const MEMBER_TILE = { width: 130, height: 46, maxHeight: 110 };
const UNMATCHED_COLOUR = "#c8cdd3";

const sizesOf = (clusters) => clusters.map((cluster) => cluster.size);
const tileTint = (item, isMatch, share) => blend(isMatch ? item.style.colour : UNMATCHED_COLOUR, 255, share);
const tileLines = (selector, lines) => lines.map((line) => el(`span${selector}`, line));

function placeTile(node, { left, top, width, height }, background) {
  const [across, down] = [width, height].map((side) => Math.max(1, side - TILE.gap));
  node.style.cssText = `left:${left}px;top:${top}px;width:${across}px;height:${down}px;background:${background}`;
  return node;
}

/** A name, a count and key phrases: as much as fits in the box, the count first. */
function tileText({ width, height }, name, count, keyPhrases) {
  const { padding, leading, gap, fontSize } = TILE;
  const room = width - gap - 2 * padding;
  let rows = Math.floor((height - gap - padding) / leading);
  const counts = count && rows > 0 && textWidth(count, fontSize) <= room + padding ? [count] : [];
  rows -= counts.length;
  const isNarrow = name.split(" ").some((word) => textWidth(word, fontSize, 600) > room);
  const nameLines = fitLines(name, room, Math.min(rows, 3), ...(isNarrow ? [fontSize - 1, 400] : [fontSize, 600]));
  const fitting = keyPhrases.filter(
    (phrase) => !name.toLowerCase().includes(phrase.toLowerCase()) && textWidth(phrase, fontSize) <= room,
  );
  const shown = isNarrow ? [] : fitting.slice(0, Math.max(0, Math.min(6, rows - nameLines.length - 1)));
  return [
    tileLines(isNarrow ? ".name.narrow" : ".name", nameLines),
    tileLines(".count", counts),
    tileLines(".phrase", shown),
  ];
}

function clusterButton(selector, cluster, content) {
  function open() {
    select(cluster);
    collapsePanel();
  }
  const node = button(selector, open, content);
  node.title = `${cluster.label} · ${memberCount(cluster, countOf)}\n${cluster.keywords}`;
  node.ariaLabel = `${cluster.label}, ${memberCount(cluster, countOf)}`;
  return node;
}

function clusterTile(cluster, box, share) {
  const text = tileText(box, cluster.label, memberCount(cluster, number), phrases(cluster.keywords));
  return placeTile(clusterButton(".tile", cluster, text), box, tileTint(cluster, containsMatch(cluster), share));
}

/** One tile for the `small` subcommunities of a cluster, which opens the cluster. */
function remainderTile(cluster, small, box) {
  const size = sizesOf(small).reduce((sum, one) => sum + one);
  const count = memberCount({ members: small.flatMap((child) => child.members), size }, number);
  const text = tileText(
    box,
    `${small.length} smaller`,
    count,
    small.map((child) => child.label),
  );
  return placeTile(clusterButton(".tile", cluster, text), box, tileTint(cluster, small.some(containsMatch), 0.76));
}

/** A heading above the tiles of the subcommunities, if there is room for them. */
function groupTile(cluster, box) {
  const { heading, gap, padding, fontSize } = TILE;
  const [width, height] = [box.width - 3 * gap, box.height - heading - 2 * gap];
  const count = memberCount(cluster, number);
  const room = width - 6 * padding - textWidth(count, fontSize);
  const name = fitLines(cluster.label, room, 1, fontSize + 1, 700);
  const { children } = cluster;
  const boxes = name.length && height > heading ? squarify(sizesOf(children), width, height, MIN_NESTED_AREA) : [];
  if (boxes.length < 2) return clusterTile(cluster, box, 0.72);
  const inner = boxes.map((at, index) => {
    const inside = { ...at, left: at.left + 1.5 * gap, top: at.top + heading };
    const isRemainder = index === boxes.length - 1 && boxes.length < children.length;
    return isRemainder
      ? remainderTile(cluster, children.slice(index), inside)
      : clusterTile(children[index], inside, 0.84);
  });
  const title = clusterButton(".tile-heading", cluster, [el("span.name", name), el("span.count", count)]);
  return placeTile(el("div.tile-group", title, inner), box, tileTint(cluster, containsMatch(cluster), 0.58));
}

const clusterTiles = (clusters, width, height) =>
  squarify(sizesOf(clusters), width, height).map((box, index) => groupTile(clusters[index], box));

/** Members as equal tiles, those that match the search first. The last tile leads to any that do not fit. */
function memberTiles(cluster, width, height) {
  const members = [...new Set([...filterMatches(cluster.members), ...cluster.members])];
  const most = Math.max(1, Math.floor(width / MEMBER_TILE.width));
  const columns = Math.min(most, Math.ceil(Math.sqrt((members.length * width) / height / 1.5)));
  const capacity = columns * Math.max(1, Math.floor(height / MEMBER_TILE.height));
  const shown = members.length > capacity ? members.slice(0, capacity - 1) : members;
  const rows = Math.ceil(Math.min(members.length, capacity) / columns);
  const size = { width: width / columns, height: Math.min(height / rows, MEMBER_TILE.maxHeight) };
  const boxAt = (n) => ({ left: (n % columns) * size.width, top: Math.floor(n / columns) * size.height, ...size });
  const tiles = shown.map((member, n) => {
    const text = tileText(size, member.label, "", phrases(member.details?.phrases));
    const node = button(member === state.selection ? ".tile.chosen" : ".tile", () => select(member), text);
    node.title = node.ariaLabel = member.label;
    return placeTile(node, boxAt(n), tileTint(member, matches(member), 0.84));
  });
  if (shown.length === members.length) return tiles;
  const text = tileText(size, `${number(members.length - shown.length)} more in the list`, "", []);
  const rest = button(".tile", () => navigate("list", cluster), text);
  return [...tiles, placeTile(rest, boxAt(shown.length), tileTint(cluster, true, 0.58))];
}

export const tilesView = {
  id: "tiles",
  title: "Tiles",
  caption: "Each tile is a community. Its area and figure are the number of members.",
  hint: "Choose one to look inside.",
  available: topClusters.length > 1,
  mount(body) {
    const [path, area] = [el("p.breadcrumbs"), el("div.tiles", { role: "group", "aria-label": "Tiles" })];
    const updateTabStops = rovingFocus(area, "button");
    body.append(path, area);
    function draw() {
      const opened = ["cluster", "profile"].includes(state.selection?.kind) ? state.selection.path.at(-1) : null;
      const hadFocus = area.contains(document.activeElement);
      fill(path, drillPath(opened));
      const { clientWidth: width, clientHeight: height } = area;
      if (!width) return;
      const parts = opened?.children ?? topClusters;
      fill(area, opened && !parts.length ? memberTiles(opened, width, height) : clusterTiles(parts, width, height));
      updateTabStops();
      if (hadFocus) (area.querySelector(".chosen") ?? area.querySelector("button"))?.focus({ preventScroll: true });
    }
    new ResizeObserver(draw).observe(area);
    return draw;
  },
};
