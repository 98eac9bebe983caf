// The plain list of profiles.

import { data } from "../data.js";
import { bar, el, fill } from "../dom.js";
import { MEASURE } from "../glossary.js";
import { numberReader } from "../numbers.js";
import { filterMatches, matchCount } from "../search.js";
import { clusters, countOf, profiles, topClusters } from "../model.js";
import { itemButton } from "../components.js";
import { rememberFilters, state } from "../state.js";
import { table } from "../table.js";
import { capitalise, phrases } from "../text.js";

/** A column for one of the details, if any profile has it. */
const detailColumn = (name, title, options) =>
  data.details.some((details) => details[name]) && {
    title,
    minor: true,
    value: (row) => row.details?.[name],
    ...options,
  };

export const userColumns = new Set(data.details.flatMap((details) => (details.columns ?? []).map(([heading]) => heading)));

/** A column of the user's file. It sorts by value if it holds numbers, and always shows the cells as written. */
function userColumn(title) {
  const written = (row) => row.details?.columns?.find(([heading]) => heading === title)?.[1]?.toString();
  const read = numberReader(profiles.map(written));
  const exported = (row) =>
    /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(written(row)) && read ? read(written(row)) : written(row);
  const value = read ? (row) => read(written(row)) : written;
  return { title, minor: true, numeric: Boolean(read), value, cell: written, csv: { [title]: exported } };
}

const listColumns = () => [
  {
    title: capitalise(data.noun),
    value: (row) => row.label,
    cell: (row) => [itemButton(row), row.key !== row.label && el("p.remark", row.key)],
    csv: {
      Name: (row) => row.label,
      Key: (row) => row.key,
      URL: (row) => row.details?.url,
      Summary: (row) => row.details?.summary,
    },
  },
  topClusters.length > 0 && {
    title: "Community",
    value: (row) => row.path.map((cluster) => cluster.label).join(" "),
    cell: ({ path }) => [path[0]?.label, path.length > 1 && el("p.remark", path.at(-1).label)],
    csv: {
      Community: ({ path }) => path[0]?.label,
      Subcommunity: ({ path }) =>
        path
          .slice(1)
          .map((cluster) => cluster.label)
          .join(" > "),
    },
  },
  detailColumn("phrases", "Key phrases", {
    cell: (row) => el("span.remark", phrases(row.details?.phrases).slice(0, 3).join(", ")),
  }),
  detailColumn("class", "Class"),
  ...[...userColumns].map(userColumn),
  detailColumn("pages", "Pages", { numeric: true }),
  detailColumn("ins", "Links in", { numeric: true }),
  profiles[0]?.importance > 0 && {
    title: MEASURE.title,
    hint: MEASURE.meaning,
    numeric: true,
    value: (row) => row.importance,
    cell: (row) => el("span.gauge", bar(row.importance / 100, row.style.colour), Math.round(row.importance)),
  },
];

export const listView = {
  id: "list",
  title: "List",
  caption: profiles[0]?.importance > 0 ? MEASURE.meaning : "",
  hint: "Choose a heading to sort by it.",
  available: profiles.length > 0,
  mount(body) {
    const [list, count] = [table(listColumns(), { name: "list" }), el("h2.part")];
    body.append(count, list);
    let within;
    return ({ searched }) => {
      const { selection } = state;
      // Choosing a member keeps the list narrowed to its community.
      const before = clusters.get(Number(state.filters.within));
      const cluster = selection?.kind === "cluster" ? selection : selection?.path?.includes(before) ? before : null;
      rememberFilters({ within: cluster?.key });
      if (searched || cluster !== within) {
        within = cluster;
        const all = cluster?.members ?? profiles;
        const rows = filterMatches(all);
        fill(count, matchCount(rows.length, all.length, countOf), cluster && ` in ${cluster.label}`);
        list.show(rows);
      }
      list.mark((row) => row === selection);
    };
  },
};
