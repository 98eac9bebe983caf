// Cluster regions on the canvas: where each one's label may stand.

const ANCHORS = 5;
const CELL_ASPECT = 1.8; // cells are wide, like the labels
const NEIGHBOURHOOD = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy]));
const GRID_STRIDE = 1000; // more than the cells in a row

/**
 * Each cluster as {cluster, anchors, radius, members, children}. The anchors, the best first, are where its members
 * are dense and others' are few: the mean or median of a scattered cluster can lie among unrelated nodes.
 */
export function regionsOf(clusters, nodes, { left, right, top, bottom }) {
  const extent = Math.max(right - left, bottom - top, 1);
  const height = extent / Math.min(90, Math.max(12, Math.sqrt(nodes.length)));
  const cellOf = ({ x, y }) =>
    Math.floor((x - left) / height / CELL_ASPECT) + GRID_STRIDE * Math.floor((y - top) / height);
  const everyone = Map.groupBy(nodes, cellOf);

  function regionOf(cluster) {
    const members = cluster.members.filter((member) => member.x != null);
    if (!members.length) return [];
    const anchors = anchorsOf(Map.groupBy(members, cellOf), everyone);
    const distances = Float64Array.from(members, ({ x, y }) => Math.hypot(x - anchors[0].x, y - anchors[0].y)).sort();
    const radius = distances[Math.floor(0.7 * members.length)];
    return [{ cluster, anchors, radius, members, children: cluster.children.flatMap(regionOf) }];
  }
  return clusters.flatMap(regionOf);
}

/** `own` and `everyone` are nodes by cell. */
function anchorsOf(own, everyone) {
  const around = (cells, cell) =>
    NEIGHBOURHOOD.reduce((sum, [dx, dy]) => sum + (cells.get(cell + dx + GRID_STRIDE * dy)?.length ?? 0), 0);
  const candidates = [...own].map(([cell, members]) => {
    const purity = Math.min(around(own, cell) / around(everyone, cell), members.length / everyone.get(cell).length);
    return { members, purity, score: around(own, cell) * purity ** 3 };
  });
  const [best, ...others] = candidates.sort((a, b) => b.score - a.score);
  const asPure = others.filter(({ purity }) => purity >= Math.min(0.7, best.purity));
  // Spread over the better half, since neighbouring cells are blocked by the same label.
  const stride = Math.max(1, Math.floor(asPure.length / 2 / ANCHORS));
  const chosen = [best, ...asPure.filter((_, n) => (n + 1) % stride === 0).slice(0, ANCHORS)];
  const mean = (members, axis) => members.reduce((sum, member) => sum + member[axis], 0) / members.length;
  return chosen.map(({ members }) => ({ x: mean(members, "x"), y: mean(members, "y") }));
}
