// The report's data as linked objects. Whatever can be selected has a `kind`, a `label`, a `style`,
// and a `key` that stays the same from one map to the next.

import { styleOf } from "./markers.js";
import { data } from "./data.js";
import { capitalise, pluralise } from "./text.js";

export const PLURAL = capitalise(`${data.noun}s`);
export const countOf = (count) => pluralise(count, data.noun);

export const clusters = new Map();
export const topClusters = [];
for (const row of data.clusters) {
  const parent = clusters.get(row.parent_id);
  // Every level holds every profile, so a cluster that was not split has one child with the same members.
  // The two are shown as one, under the user's name for it, unless the user named both.
  if (parent?.size === row.size && !(parent.renamed && row.renamed)) {
    if (row.renamed) Object.assign(parent, { id: row.id, label: row.label, renamed: true });
    clusters.set(row.id, parent);
    continue;
  }
  const label = row.renamed ? row.label : capitalise(row.label);
  const cluster = { ...row, kind: "cluster", key: String(row.id), label, parent, children: [], members: [] };
  cluster.path = [...(parent?.path ?? []), cluster];
  cluster.style = parent?.style ?? styleOf(row.colour);
  (parent?.children ?? topClusters).push(cluster);
  clusters.set(row.id, cluster);
}
export const allClusters = [...new Set(clusters.values())];

/** All that the data has, the most important first. Only the highest ranked have details. */
const ranked = data.profiles.map(([key, label, clusterId, importance, x, y], id) => {
  const path = clusters.get(clusterId)?.path ?? [];
  const style = path[0]?.style ?? styleOf(null);
  const profile = { kind: "profile", id, key, label, path, style, importance, x, y, details: data.details[id] };
  for (const cluster of path) cluster.members.push(profile);
  return profile;
});

/** Those that are not withdrawn. */
export const profiles = [...ranked];

const bySite = new Map();
for (const profile of profiles) {
  const site = profile.details?.site ?? profile.key;
  if (!bySite.has(site)) bySite.set(site, profile);
}
export const profileOfSite = (site) => bySite.get(site);
export const siteOf = (profile) => profile.details?.site ?? profile.key;

export const linked = (profile, direction) =>
  (profile.details?.[direction] ?? []).map((id) => ranked[id]).filter((other) => !other.withdrawn);

export const similarTo = (profile) =>
  (profile.details?.similar ?? [])
    .map(([id, score, shared, direction, citers]) => ({ other: ranked[id], score, shared, direction, citers }))
    .filter(({ other }) => !other.withdrawn);

export const stakeholders = (data.stakeholders ?? []).map(
  ([company, site, name, type, url, quote, confidence, checked]) => ({
    company,
    site,
    name,
    type,
    url,
    quote,
    confidence,
    checked,
  }),
);

const complete = { clusters: [...allClusters], stakeholders: [...stakeholders] };

/** It rises whenever the lists above change, so that views can tell that they are out of date. */
export let revision = 0;

function replaceItems(list, items) {
  list.length = 0;
  for (const item of items) list.push(item);
}

/** Takes the profiles with these keys out of every list and count, and puts any others back. */
export function setWithdrawn(keys) {
  const changed = ranked.filter((profile) => keys.has(profile.key) !== Boolean(profile.withdrawn));
  if (!changed.length) return;
  for (const profile of changed) {
    profile.withdrawn = !profile.withdrawn;
    const step = profile.withdrawn ? -1 : 1;
    data.total += step;
    for (const cluster of profile.path) cluster.size += step;
  }
  replaceItems(profiles, ranked.filter((profile) => !profile.withdrawn));
  replaceItems(allClusters, complete.clusters.filter((cluster) => cluster.size > 0));
  replaceItems(stakeholders, complete.stakeholders.filter((row) => !keys.has(row.company) && !keys.has(row.site)));
  topClusters.length = 0;
  for (const cluster of complete.clusters) Object.assign(cluster, { children: [], members: [] });
  for (const cluster of allClusters.toSorted((a, b) => b.size - a.size)) {
    (cluster.parent?.children ?? topClusters).push(cluster);
  }
  for (const profile of profiles) for (const cluster of profile.path) cluster.members.push(profile);
  revision++;
}

export function setClusterName(id, name) {
  const cluster = clusters.get(id);
  if (!cluster || cluster.label === name) return;
  cluster.label = name;
  revision++;
}

export const groups = (data.groups?.groups ?? []).map((row, index) => ({
  ...row,
  kind: "group",
  key: row.label,
  label: capitalise(row.label),
  shortLabel: capitalise(row.keywords[0]?.[0] ?? row.label),
  style: styleOf(index),
  children: [],
  members: [],
}));
const groupById = new Map(groups.map((group) => [group.id, group]));

export const people = (data.groups?.people ?? []).map(([label, groupId, pages, keywords, x, y], id) => {
  const group = groupById.get(groupId);
  const place = { path: [group], style: group.style, x, y };
  const person = { kind: "person", id, key: label, label, pages, keywords, ties: [], ...place };
  group.members.push(person);
  return person;
});
for (const [one, other, pages, strength] of data.groups?.ties ?? []) {
  people[one].ties.push({ other: people[other], pages, strength });
  people[other].ties.push({ other: people[one], pages, strength });
}

export const KINDS = ["profile", "cluster", "person", "group"];

export function lookUp(kind, key) {
  if (kind === "cluster") return clusters.get(Number(key));
  return { profile: ranked, person: people, group: groups }[kind]?.find((item) => item.key === key);
}
