// Stakeholders: how many of each type every company has, and the supporting quotes.

import { button, el, fill, webLink } from "../dom.js";
import { extension } from "../extension.js";
import { matchCount, matches } from "../search.js";
import { profileOfSite, siteOf, stakeholders } from "../model.js";
import { siteButton } from "../components.js";
import { collapsePanel } from "../sheet.js";
import { navigate, rememberFilters, state } from "../state.js";
import { table } from "../table.js";
import { capitalise, foldText, pluralise, percent, wordsOf } from "../text.js";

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

const MAX_UPRIGHT_HEADINGS = 6;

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
    csv: { [capitalise(type)]: (row) => row.byType.get(type)?.length ?? 0 },
  }));
  const name = {
    title: "Company",
    value: (row) => nameOfSite(row.company),
    cell: (row) => button(".pick", () => choose(row.company), nameOfSite(row.company)),
  };
  const total = { title: "All", numeric: true, value: (row) => row.total };
  const matrix = table([name, total, ...columns], { first: 8, name: "companies" });
  matrix.classList.add("matrix", stakeholderTypes.length > MAX_UPRIGHT_HEADINGS ? "slanted" : "upright");
  return matrix;
}

/** The matrix's rows: the companies whose name or site has these words, with the counts that match the search. */
function companyRows(nameWords) {
  const found = stakeholders.filter((row) => matches(row, describeStakeholder));
  return [...Map.groupBy(found, (row) => row.company)]
    .filter(([company]) => nameWords.every((word) => foldText(`${nameOfSite(company)} ${company}`).includes(word)))
    .map(([company, rows]) => ({ company, total: rows.length, byType: Map.groupBy(rows, (row) => row.type) }))
    .sort((a, b) => b.total - a.total);
}

const evidenceColumns = () => [
  {
    title: "Stakeholder",
    value: nameOfParty,
    cell: (row) => (hasProfile(row) ? siteButton(row.site) : el("span.plain", row.name)),
    csv: { Company: (row) => nameOfSite(row.company), Stakeholder: nameOfParty, Site: (row) => row.site },
  },
  {
    title: "Type",
    value: (row) => row.type,
    cell: (row) => [
      extension.changeable(() => el("strong", capitalise(row.type))),
      el("p.remark", `of ${nameOfSite(row.company)}`),
    ],
  },
  {
    title: "Evidence",
    value: (row) => row.quote,
    cell: (row) => [row.quote && el("q", row.quote), el("p.remark", webLink(row.url))],
    csv: { Quote: (row) => row.quote, Page: (row) => row.url },
  },
  {
    title: "Confidence",
    numeric: true,
    minor: true,
    value: (row) => row.confidence,
    cell: (row) => extension.changeable(() => (row.checked ? "Checked" : percent(row.confidence))),
  },
  ...extension.stakeholderColumns,
];

export const stakeholdersView = {
  id: "stakeholders",
  title: "Stakeholders",
  caption: "Who each company's customers, investors and other parties are, with the supporting quotes.",
  hint: "Choose a company or a count.",
  available: stakeholders.length > 0,
  mount(body) {
    const companies = new Set(stakeholders.map((row) => row.company));
    const [matrix, evidence] = [matrixOf(choose), table(evidenceColumns(), { name: "stakeholders" })];
    const heading = el("h2.part", { tabindex: -1 });
    const label = `Find among ${pluralise(companies.size, "company", "companies")}`;
    const finder = el("input.finder", { type: "search", "aria-label": label, placeholder: label });
    let shown = {};
    evidence.classList.add("evidence");
    finder.hidden = companies.size < 2;
    body.append(finder, matrix, el("div.findings", heading, evidence));
    finder.oninput = () => {
      rememberFilters({ among: finder.value });
      matrix.show(companyRows(wordsOf(finder.value)));
    };
    finder.onkeydown = (event) => event.key === "Enter" && matrix.querySelector("tbody .pick")?.click();

    function choose(company = "", type = "") {
      navigate(state.view, profileOfSite(company) ?? null, { company, type });
      collapsePanel();
      heading.focus({ preventScroll: true });
      (company ? heading : body.firstChild).scrollIntoView({ block: "start" });
    }

    function showEvidence(company, type) {
      const all = stakeholders.filter((row) => (!company || row.company === company) && (!type || row.type === type));
      const rows = all.filter((row) => matches(row, describeStakeholder));
      const count = matchCount(rows.length, all.length, (total) => pluralise(total, "stakeholder"));
      const about = [count, company && ` of ${nameOfSite(company)}`, type && ` · ${type}`];
      fill(heading, about, company && button(".more", () => choose(), "Show all"));
      evidence.show(rows);
      matrix.mark((row) => row.company === company);
    }

    return ({ searched }) => {
      const { selection, restored, filters } = state;
      const site = selection?.kind === "profile" ? siteOf(selection) : null;
      // Selecting a company filters the evidence, unless it was selected in the evidence table itself.
      const isNew = selection !== shown.selection && site !== filters.company && !(restored && filters.company);
      if (isNew && companies.has(site) && !evidence.contains(document.activeElement)) {
        rememberFilters({ company: site, type: "" });
      }
      const { company = "", type = "", among = "" } = state.filters;
      if (searched || among !== finder.value) matrix.show(companyRows(wordsOf((finder.value = among))));
      if (searched || company !== shown.company || type !== shown.type) showEvidence(company, type);
      if (company && company !== shown.company) heading.scrollIntoView({ block: "start" });
      evidence.mark((row) => site !== null && row.site === site);
      shown = { selection, company, type };
    };
  },
};
