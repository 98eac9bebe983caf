// The Crawl view: statistics and settings, so that a reader can judge the data behind the other views.

import { data } from "../data.js";
import { el, webLink } from "../dom.js";
import { extension } from "../extension.js";
import { matches } from "../search.js";
import { profileOfSite } from "../model.js";
import { figures, siteButton } from "../components.js";
import { state } from "../state.js";
import { table } from "../table.js";
import { capitalise, formatDate, formatDateTime, number, percent } from "../text.js";

/** A column for each tenth of the crawl. */
export function harvestChart(harvest) {
  const column = ([first, last, share]) =>
    el(
      "li",
      el("strong", percent(share)),
      el("span.column", { style: `--share:${share}` }),
      el("span.remark", first === last ? number(first) : `${number(first)}–\u200b${number(last)}`),
    );
  return el("ol.harvest", { "aria-label": "The share of pages on topic, in the order fetched" }, harvest.map(column));
}

export const outcomeTag = (outcome, text = outcome) =>
  el(["fine", "done", "fetched"].includes(outcome) ? "span.tag.good" : "span.tag", text);

const countTags = (outcomes) => outcomes.map(([outcome, count]) => outcomeTag(outcome, `${number(count)} ${outcome}`));

export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? el("code", part) : part));

const seedTable = () =>
  table(
    [
      { title: "Site", value: (seed) => seed.site, cell: (seed) => siteButton(seed.site) },
      { title: "Seed", minor: true, value: (seed) => seed.url, cell: (seed) => webLink(seed.url) },
      { title: "Outcome", value: (seed) => seed.outcome, cell: (seed) => outcomeTag(seed.outcome) },
      { title: "Detail", value: (seed) => seed.detail },
    ],
    { first: 8, name: "seeds" },
  );

function queryTable(inquiries) {
  const columns = [
    { title: "Query", value: ({ job, subject }) => (job === "search" ? `“${subject}”` : `Links to ${subject}`) },
    { title: "Source", value: (row) => row.source },
    { title: "Found", numeric: true, value: (row) => row.found },
    inquiries.some((row) => row.failed) && { title: "Problem", value: (row) => (row.failed ? "Incomplete" : "") },
  ];
  const node = table(columns, { first: 8, name: "queries" });
  node.show(inquiries);
  return node;
}

const runTable = () =>
  table(
    [
      {
        title: "Started",
        value: (run) => run.started_at,
        cell: (run) => el("span.nowrap", formatDateTime(run.started_at)),
      },
      { title: "Step", value: (run) => run.command, cell: (run) => el("strong", capitalise(run.command)) },
      {
        title: "Outcome",
        value: (run) => run.status,
        cell: (run) => [outcomeTag(run.status), el("p.remark", run.stop_reason)],
      },
      {
        title: "Settings",
        minor: true,
        value: (run) => run.settings.map(([name, value]) => `${name}: ${value}`).join(" · "),
      },
    ],
    { first: 12, name: "runs" },
  );

function fetchDates({ first_fetch: first, last_fetch: last }) {
  if (!first) return "No page was fetched.";
  return formatDate(first) === formatDate(last)
    ? `Pages were fetched on ${formatDate(last)}.`
    : `Pages were fetched from ${formatDate(first)} to ${formatDate(last)}.`;
}

export const crawlView = {
  id: "crawl",
  title: "Crawl",
  caption: data.crawl && `What was collected, and how. ${fetchDates(data.crawl)}`,
  available: Boolean(data.crawl),
  mount(body) {
    const { crawl } = data;
    const [seeds, runs] = [seedTable(), runTable()];
    const totals = { pages: "Pages stored", sites: "Sites", site_links: "Links between sites" };
    body.append(figures(Object.entries(totals).map(([name, caption]) => [number(crawl[name]), caption])));
    if (crawl.url_outcomes.length) body.append(el("h2.part", "URLs", countTags(crawl.url_outcomes)));
    if (crawl.harvest.length) {
      const note =
        "The share of pages that are on topic, in the order of fetching. " +
        "If it ends high, more relevant pages remain. If it has fallen, the topic is nearly exhausted.";
      body.append(el("h2.part", "Harvest"), el("p.caption", note), harvestChart(crawl.harvest));
    }
    const tags = countTags(crawl.outcomes);
    const steps = crawl.next_steps.map(([outcome, step]) =>
      el("p.caption.screen-only", el("strong", `${capitalise(outcome)}: `), withCode(extension.advice(step))),
    );
    if (tags.length) body.append(el("h2.part", "Seeds", tags), ...steps, seeds);
    if (crawl.inquiries.length) body.append(el("h2.part", "Searches and backlinks"), queryTable(crawl.inquiries));
    body.append(el("h2.part", "Runs"), runs);
    runs.show(crawl.runs);
    return ({ searched }) => {
      if (searched) seeds.show(crawl.seeds.filter((seed) => matches(seed, Object.values)));
      seeds.mark((seed) => state.selection && profileOfSite(seed.site) === state.selection);
    };
  },
};
