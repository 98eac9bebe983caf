// The side panel: details of the selection, or else search results, or else an overview.

import { data } from "./data.js";
import { button, el, fill, section, webLink } from "./dom.js";
import { extension } from "./extension.js";
import { DEVIATION, MEASURE, PAIR_SIMILARITY, SIMILARITY } from "./glossary.js";
import { PLURAL, countOf, groups, linked, profiles, similarTo, siteOf, stakeholders, topClusters } from "./model.js";
import { chips, figures, itemButton, itemRow, listing, siteButton } from "./components.js";
import { searchResults } from "./results.js";
import { collapsePanel, foldButton } from "./sheet.js";
import { navigate, select, state } from "./state.js";
import { capitalise, pluralise, number, phrases } from "./text.js";

const LINK_REASONS = { to: "is linked from it", from: "links to it", both: "they link to each other" };

const sizedRow = (cluster) => itemRow(cluster, number(cluster.size));

function overview() {
  if (state.view === "groups") return listing("Groups", groups, { draw: sizedRow, first: 30 });
  return [
    figures([
      data.total > 0 && [number(data.total), PLURAL],
      topClusters.length > 0 && [number(topClusters.length), "Communities"],
      data.crawl && [number(data.crawl.pages), "Pages"],
    ]),
    listing("Communities", topClusters, { draw: sizedRow, first: 30 }),
    listing(MEASURE.best, profiles.slice(0, 5), { note: MEASURE.meaning }),
    data.left_out.length > 0 &&
      section(
        "Left out of this file",
        data.left_out.map((note) => el("p.remark", note)),
      ),
  ];
}

function profileDetails(profile) {
  const { details } = profile;
  if (!details) return el("p.remark", `${profile.key}. Its details are omitted to limit the file size.`);
  const facts = [details.seed && "Seed", details.pages && pluralise(details.pages, "page")].filter(Boolean);
  const columns = [...(details.class ? [["Class", details.class]] : []), ...(details.columns ?? [])];
  const typed = stakeholders.filter((row) => row.company === siteOf(profile)).length;
  const showStakeholders = () => navigate("stakeholders", profile, { company: siteOf(profile), type: "" });
  const roles = stakeholders.filter((row) => row.site && row.site === siteOf(profile) && row.type !== "unknown");
  return [
    el(
      "p.remark",
      details.url ? webLink(details.url) : profile.key,
      facts.map((fact) => ` · ${fact}`),
    ),
    details.title && el("p.page-title", details.title),
    details.summary && el("p", details.summary),
    columns.map(([name, value]) => el("p.remark", `${name}: `, el("strong", value))),
    typed > 0 &&
      state.view !== "stakeholders" &&
      button(".more", showStakeholders, `See ${pluralise(typed, "stakeholder")}`),
    details.phrases && section("Key phrases", chips(phrases(details.phrases))),
    listing(`Similar ${data.noun}s`, similarTo(profile), { draw: similarRow, first: 5, note: PAIR_SIMILARITY }),
    listing("Stakeholder of", roles, { draw: roleRow }),
    linksOf(profile, "in", "Linked from", details.ins),
    linksOf(profile, "out", "Links to", details.outs),
  ];
}

const roleRow = (row) => el("li.line", siteButton(row.company), el("span.figure", row.type));

function similarRow({ other, score, shared, direction, citers }) {
  const reasons = [
    shared,
    LINK_REASONS[direction],
    citers && `${pluralise(citers, "site links", "sites link")} to both`,
  ];
  return itemRow(other, (score / 100).toFixed(2), capitalise(reasons.filter(Boolean).join(" · ")) || "Similar text");
}

function linksOf(profile, direction, heading, total) {
  const others = linked(profile, direction);
  const count = total > others.length ? `${others.length} of ${number(total)}` : others.length;
  return listing(`${heading} · ${count}`, others, { first: 6 });
}

const clusterDetails = (cluster) => [
  figures([
    [number(cluster.size), PLURAL],
    [cluster.isim.toFixed(2), "Similarity"],
    [cluster.deviation.toFixed(2), "Deviation"],
  ]),
  el("p.remark", `${SIMILARITY} ${DEVIATION}`),
  cluster.keywords && section("Key phrases", chips(phrases(cluster.keywords))),
  listing("Subcommunities", cluster.children, { draw: sizedRow, first: 15 }),
  listing(`Members · ${countOf(cluster.members.length)}`, cluster.members),
];

const personDetails = (person) => [
  person.pages != null && el("p.remark", `Named on ${pluralise(person.pages, "page")}`),
  section("Keywords", chips(person.keywords)),
  listing("Named together with", person.ties, { draw: (tie) => itemRow(tie.other, pluralise(tie.pages, "page")) }),
];

const groupDetails = (group) => [
  section("Keywords", chips(group.keywords.map(([keyword]) => keyword))),
  listing(`Members · ${number(group.size)}`, group.members, { first: 20 }),
];

function selected(item) {
  const describe = { profile: profileDetails, cluster: clusterDetails, person: personDetails, group: groupDetails };
  const above = (item.path ?? []).filter((cluster) => cluster !== item);
  return [
    el("button.close", { type: "button", "aria-label": "Close the details", onclick: () => select(null) }, "×"),
    foldButton(),
    el("h2", item.label),
    above.length > 0 && el("p.breadcrumbs", above.map(itemButton)),
    extension.panelActions(item),
    describe[item.kind](item),
    extension.panelSections(item),
  ];
}

function panelContent() {
  if (state.selection) return selected(state.selection);
  const warning =
    state.missing && el("p.warning", `What this link points to (“${state.missing}”) is not in this report.`);
  return [warning, state.words.length ? searchResults() : overview()];
}

let shownBefore = {};

export function showPanel(panel) {
  const hadFocus = panel.contains(document.activeElement);
  const replacement = extension.panel();
  fill(panel, replacement ?? panelContent());
  panel.classList.toggle("open", Boolean(replacement || state.selection || state.words.length || state.missing));
  // Another view was chosen to be seen; another selection, for its details.
  if (replacement || !state.selection) collapsePanel(false);
  else if (state.view !== shownBefore.view) collapsePanel(Boolean(shownBefore.view) || state.view === "stakeholders");
  else if (state.selection !== shownBefore.selection) collapsePanel(false);
  shownBefore = { ...state };
  if (hadFocus) panel.focus({ preventScroll: true });
}
