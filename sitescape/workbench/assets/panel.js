// The workbench's parts of the side panel.

import { button, el, fill, paged, section, webLink } from "../../explorer/assets/dom.js";
import { profileOfSite, siteOf } from "../../explorer/assets/model.js";
import { navigate } from "../../explorer/assets/state.js";
import { number, percent, pluralise } from "../../explorer/assets/text.js";
import { actionBar } from "./actions.js";
import { call } from "./api.js";
import { choice, chooseSite, mark, marked, targetOf, targetOfSite } from "./choice.js";
import { rename } from "./decisions.js";
import { askFor } from "./dialog.js";
import { following, live, requestState } from "./live.js";
import { reporting, sentence } from "./notice.js";
import { readPage } from "./reader.js";

const closeButton = (onclick) => el("button.close", { type: "button", "aria-label": "Close the details", onclick }, "×");

export const pageRow = ({ url, title, relevance, verdict = "page" }) =>
  el(
    "li",
    el(
      "div.line",
      button(".pick", () => readPage(url), el("span", title || url)),
      el("span.figure", { title: "Relevance" }, verdict !== "page" ? verdict : relevance != null && percent(relevance)),
    ),
    el("p.remark.url", url.replace(/^https?:\/\//, "")),
  );

/** An element that is filled once the site's details have arrived. */
function withDetails(site, draw) {
  const node = el("div.details");
  call("site", { name: site }).then(
    (details) => fill(node, details && draw(details)),
    (error) => fill(node, el("p.remark", sentence(error.message))),
  );
  return node;
}

const findStakeholders = reporting((site) => requestState("stakeholders", { site }));

const storedParts = ({ site, aliases, pages }) => [
  aliases.length > 0 && section("Also at", el("p.remark", aliases.join(", "))),
  pages.length > 0 && [
    section("Stored pages", paged(pages, pageRow, { into: el("ul.rows.pages"), first: 6 })),
    button(".more", () => findStakeholders(site), "Find its stakeholders"),
  ],
];

function siteSummary({ site, relevance, outcome, detail, pages: [first] }) {
  const profile = profileOfSite(site);
  return [
    el("p.remark", first ? webLink(first.url) : site, relevance != null && ` · relevance ${percent(relevance)}`),
    outcome && outcome !== "fine" && el("p.warning", [outcome, detail].filter(Boolean).join(": ")),
    first?.title && el("p.page-title", first.title),
    el("p", profile?.details?.summary ?? (first?.description || first?.opening)),
    profile?.x != null && button(".more", () => navigate("map", profile), "Show on the map"),
  ];
}

function sitePanel(site) {
  const target = targetOfSite(site);
  return [
    closeButton(() => chooseSite(null)),
    el("h2", target.label),
    actionBar([target]),
    withDetails(site, (details) => [siteSummary(details), storedParts(details)]),
  ];
}

function markedPanel() {
  const row = (item) =>
    el(
      "li.line",
      el("span.plain", item.label),
      button(".more", () => mark([...marked].filter((other) => other !== item)), "Leave out"),
    );
  return [
    closeButton(() => mark([])),
    el("h2", `${number(marked.size)} selected`),
    actionBar([...marked].map(targetOf)),
    section("Selection", paged([...marked], row, { first: 30 })),
  ];
}

export const ownPanel = () => (marked.size ? markedPanel() : choice.site && sitePanel(choice.site));

function askForName(cluster) {
  const question = {
    title: "Rename this community",
    help: "Later maps keep the name. An empty one brings back the automatic label.",
    label: "Name",
    action: "Rename",
    input: { value: cluster.label, required: null },
  };
  askFor(question, (name) => rename(cluster, name));
}

function clusterActions(cluster) {
  const { members } = cluster;
  return el(
    "p.buttons.actions",
    button(".button", () => askForName(cluster), "Rename"),
    members.length > 0 && button(".button", () => mark(members), `Select its ${pluralise(members.length, "member")}`),
  );
}

function profileActions(profile) {
  const note = () => live.withdrawn.has(profile.key) && "It is left out of the map, the table and the report.";
  return [actionBar([targetOf(profile)]), following("p.remark", note)];
}

export const actionsFor = (item) => ({ profile: profileActions, cluster: clusterActions })[item.kind]?.(item);
export const sectionsFor = (item) => item.kind === "profile" && withDetails(siteOf(item), storedParts);
