// Collect: start a crawl, and watch its progress, its harvest and its seeds.

import { figures } from "../../../explorer/assets/components.js";
import { button, el, fill } from "../../../explorer/assets/dom.js";
import { navigate, state } from "../../../explorer/assets/state.js";
import { table } from "../../../explorer/assets/table.js";
import { capitalise, number } from "../../../explorer/assets/text.js";
import { harvestChart, outcomeTag } from "../../../explorer/assets/views/crawl.js";
import { call } from "../api.js";
import { chooseSite } from "../choice.js";
import { isBusy, listen, live, openUpdated } from "../live.js";
import { reporting, sentence } from "../notice.js";
import { pageRow } from "../panel.js";
import { crawlForm } from "./crawl-form.js";

const INTRODUCTION = [
  ["Collect", "Give 10 to 50 sites that you know, from every segment. The crawl looks for more like them."],
  ["Review", "Accept and reject what it finds, also while it runs. It follows your decisions."],
  ["Explore", "When the crawl ends, the sites are mapped. Name their communities, and download the report."],
];

const introduction = () =>
  el(
    "ol.steps",
    INTRODUCTION.map(([title, text]) => el("li", el("strong", title), el("p.caption", text))),
  );

function headline({ status, stop_reason: reason }) {
  const { task } = live;
  if (isBusy()) {
    const amounts = task.total ? { value: task.done, max: task.total } : {};
    return [el("h2.part", task.status === "stopping" ? "Stopping…" : `${task.step}…`), el("progress", amounts)];
  }
  if (!status) return null;
  const title = { done: "The crawl has finished", running: "Another command is crawling" }[status];
  const next = /budget/.test(reason) ? " Raise “Pages in all” and resume to go on." : "";
  return [el("h2.part", title ?? "The crawl has stopped"), reason && el("p.caption", sentence(`${reason}.${next}`))];
}

function problems() {
  const { error, warnings = [] } = live.task ?? {};
  return [error, ...warnings].filter(Boolean).map((text) => el("p.warning", sentence(text)));
}

const harvestSection = (harvest) => [
  el("h2.part", "Harvest"),
  el("p.caption", "The share of pages on topic, in the order fetched. If it ends high, more remain to be found."),
  harvestChart(harvest),
];

const progress = ({ pages, sites, outcomes, harvest, latest, is_mapped: isMapped }) => [
  figures([
    [number(pages), "Pages"],
    [number(sites), "Sites"],
    [number(outcomes.waiting ?? 0), "Links waiting"],
  ]),
  sites > 0 &&
    el(
      "p.buttons",
      button(".button", () => navigate("review"), "Review the sites"),
      button(".button", () => openUpdated(isMapped ? "map" : "list"), "Explore them"),
    ),
  harvest.length > 0 && harvestSection(harvest),
  isBusy() && latest.length > 0 && [el("h2.part", "Latest pages"), el("ul.rows.pages", latest.map(pageRow))],
];

function seedHeading({ seeds, seed_count: count, next_steps: steps }) {
  const byOutcome = seeds.length === count ? [...Map.groupBy(seeds, ([, outcome]) => outcome)] : [];
  return [
    el(
      "h2.part",
      `Seeds · ${number(count)}`,
      byOutcome.map(([outcome, same]) => outcomeTag(outcome, `${number(same.length)} ${outcome}`)),
    ),
    !isBusy() && steps.map(([outcome, step]) => el("p.caption", el("strong", `${capitalise(outcome)}: `), sentence(step))),
  ];
}

const seedOutcomes = () =>
  table(
    [
      {
        title: "Seed",
        value: ([seed]) => seed,
        cell: ([seed, , , , site]) => button(".pick", () => chooseSite(site), el("span.url", seed)),
      },
      {
        title: "Outcome",
        value: ([, outcome]) => outcome,
        cell: ([, outcome, detail]) => [outcomeTag(outcome), el("p.remark.url", detail)],
      },
      { title: "Pages", numeric: true, value: (seed) => seed[3] },
    ],
    { first: 10 },
  );

export const collectView = {
  id: "collect",
  title: "Collect",
  caption: "Start from sites that you know, or from search words.",
  available: true,
  mount(body) {
    const [form, summary, seeds] = [crawlForm(), el("div.summary"), seedOutcomes()];
    let [loading, missed, shownSeeds] = [false, false];
    body.append(el("div.collect", form, el("div", summary, seeds)));

    function show(status) {
      const started = status.seed_count > 0 || status.pages > 0;
      form.show(status);
      fill(summary, headline(status), problems(), started ? progress(status) : introduction());
      if (status.seed_count) summary.append(el("div.summary", seedHeading(status)));
      seeds.hidden = !status.seed_count;
      if (shownSeeds !== (shownSeeds = JSON.stringify(status.seeds))) seeds.show(status.seeds);
    }

    // One request at a time, since a large store may answer more slowly than it changes.
    const load = reporting(async () => {
      if (state.view !== "collect") return;
      if (loading) return (missed = true);
      [loading, missed] = [true, false];
      show(await call("status").finally(() => (loading = false)));
      if (missed) load();
    });

    body.ondragover = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
    body.ondrop = (event) => {
      if (!event.dataTransfer.files.length) return; // dropped text goes into its field
      event.preventDefault();
      form.attach(event.dataTransfer.files[0]);
    };
    listen("task", load);
    listen("decisions", load);
    return load;
  },
};
