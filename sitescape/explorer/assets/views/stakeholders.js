// Stakeholders: how many of each type every company has, and the supporting quotes.

import { button, el, fill, webLink } from "../dom.js";
import { extension } from "../extension.js";
import { matches } from "../search.js";
import { profileOfSite, siteOf, stakeholders } from "../model.js";
import { siteButton } from "../components.js";
import { select, state } from "../state.js";
import { table } from "../table.js";
import { capitalise, pluralise, percent } from "../text.js";

const nameOfSite = (site) => profileOfSite(site)?.label ?? site;
const hasProfile = (row) => Boolean(row.site && profileOfSite(row.site));
const nameOfParty = (row) => (hasProfile(row) ? nameOfSite(row.site) : row.name);
const describeStakeholder = (row) => [
  row.company,
  nameOfSite(row.company),
  row.site ?? "",
  nameOfParty(row),
  row.type,
  row.quote,
];

/** The commonest first, and `unknown` last. */
const stakeholderTypes = [...Map.groupBy(stakeholders, (row) => row.type)]
  .sort(([a, ofA], [b, ofB]) => (a === "unknown") - (b === "unknown") || ofB.length - ofA.length)
  .map(([type]) => type);

function matrixOf(choose) {
  const cell =
    (type) =>
    ({ company, byType }) => {
      const count = byType.get(type)?.length;
      if (!count) return null;
      const node = button(".heat", () => choose(company, type), count);
      node.style.setProperty("--heat", Math.min(1, Math.log2(1 + count) / 4));
      node.ariaLabel = `${nameOfSite(company)}: ${count} ${type}`;
      return node;
    };
  const columns = stakeholderTypes.map((type) => ({
    title: capitalise(type),
    numeric: true,
    value: (row) => row.byType.get(type)?.length,
    cell: cell(type),
  }));
  const name = {
    title: "Company",
    value: (row) => nameOfSite(row.company),
    cell: (row) => button(".pick", () => choose(row.company), nameOfSite(row.company)),
  };
  const matrix = table([name, ...columns], { first: 6 });
  matrix.classList.add("matrix");
  return matrix;
}

const evidenceTable = () =>
  table([
    {
      title: "Stakeholder",
      value: nameOfParty,
      cell: (row) => (hasProfile(row) ? siteButton(row.site) : el("span.plain", row.name)),
    },
    {
      title: "Type",
      value: (row) => row.type,
      cell: (row) => [el("strong", capitalise(row.type)), el("p.remark", `of ${nameOfSite(row.company)}`)],
    },
    {
      title: "Evidence",
      value: (row) => row.quote,
      cell: (row) => [row.quote && el("q", row.quote), el("p.remark", webLink(row.url))],
    },
    {
      title: "Confidence",
      numeric: true,
      minor: true,
      value: (row) => row.confidence,
      cell: (row) => (row.checked ? "Checked" : percent(row.confidence)),
    },
    ...extension.stakeholderColumns,
  ]);

export const stakeholdersView = {
  id: "stakeholders",
  title: "Stakeholders",
  caption: "Who each company's customers, investors and other parties are, with the supporting quotes. Choose a company or a count.",
  available: stakeholders.length > 0,
  mount(body) {
    let chosen = {};
    const [matrix, evidence, heading] = [matrixOf(choose), evidenceTable(), el("h2.part")];
    const companies = new Set(stakeholders.map((row) => row.company));
    evidence.classList.add("evidence");
    body.append(matrix, heading, evidence);

    function choose(company, type) {
      chosen = { company, type };
      select(profileOfSite(company));
      showEvidence();
    }

    function showEvidence() {
      const { company, type } = chosen;
      const wanted = (row) => (!company || row.company === company) && (!type || row.type === type);
      const rows = stakeholders.filter((row) => wanted(row) && matches(row, describeStakeholder));
      const about = [
        pluralise(rows.length, "stakeholder"),
        company && ` of ${nameOfSite(company)}`,
        type && ` · ${type}`,
      ];
      fill(heading, about, company && button(".more", () => choose(), "Show all"));
      evidence.show(rows);
      matrix.mark((row) => row.company === company);
    }

    return ({ searched }) => {
      const site = state.selection?.kind === "profile" ? siteOf(state.selection) : null;
      // Selecting a company filters the evidence, unless it was selected in the evidence table itself.
      const follow = companies.has(site) && site !== chosen.company && !evidence.contains(document.activeElement);
      if (searched) {
        const byCompany = Map.groupBy(
          stakeholders.filter((row) => matches(row, describeStakeholder)),
          (row) => row.company,
        );
        matrix.show(
          [...byCompany].map(([company, rows]) => ({ company, byType: Map.groupBy(rows, (row) => row.type) })),
        );
        matrix.hidden = !byCompany.size;
        chosen = {};
      }
      if (follow) chosen = { company: site };
      if (searched || follow) showEvidence();
      evidence.mark((row) => site !== null && row.site === site);
    };
  },
};
