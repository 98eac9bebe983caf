// Review: the queue of sites whose review would teach most, and the sites by their decision.

import { button, el, empty, fill, paged } from "../../../explorer/assets/dom.js";
import { matches } from "../../../explorer/assets/search.js";
import { onChange, state } from "../../../explorer/assets/state.js";
import { percent, pluralise } from "../../../explorer/assets/text.js";
import { ACTIONS } from "../actions.js";
import { call } from "../api.js";
import { choice, chooseSite, itemOfSite, marked, targetOfSite, toggleMark } from "../choice.js";
import { listen, live, reviewOf, tagsOf } from "../live.js";
import { reporting } from "../notice.js";
import { readPage } from "../reader.js";
import { siteRow } from "./site-row.js";

const SHORT_QUEUE = 8; // then more sites are asked for
const RERANK_MS = 5000;
const LISTS = [
  { title: "Queue", request: "queue", includes: (review) => !review, none: "The queue is empty. Seeds are not queued: they are under Undecided." },
  { title: "Undecided", request: "sites", includes: (review) => !review },
  { title: "Accepted", request: "sites", includes: (review) => review === "accepted" },
  { title: "Rejected", request: "sites", includes: (review) => review === "rejected" },
];

const describeRow = (row) => [row.site, itemOfSite(row.site).label, row.title, row.description, ...tagsOf(row)];

function drawRow(row) {
  const onchange = () => toggleMark(itemOfSite(row.site));
  const node = siteRow(targetOfSite(row.site), {
    onChoose: () => chooseSite(row.site),
    checkbox: el("input", { type: "checkbox", "aria-label": `Select ${row.site}`, onchange }),
    text: [...new Set([row.title, row.description])].filter(Boolean).join(" — "),
    facts: [
      row.relevance != null && `Relevance ${percent(row.relevance)}`,
      pluralise(row.pages, "page"),
      row.linking_sites > 0 && `linked from ${pluralise(row.linking_sites, "site")}`,
    ],
  });
  return Object.assign(node, { row });
}

class ReviewList {
  constructor(body) {
    Object.assign(this, { list: LISTS[0], rows: [], shown: [], requests: 0 });
    this.tabs = LISTS.map((list) => button(".button", () => this.open(list), list.title));
    this.node = el("div");
    const keys = { a: "accept", r: "reject", j: "skip", o: "read", u: "undo", "?": "all keys" };
    const help = el("p.remark.minor", Object.entries(keys).map(([key, title]) => [el("kbd", key), ` ${title} `]));
    body.append(el("div.toolbar", el("p.buttons.segments", this.tabs), help), this.node);
  }

  open(list) {
    Object.assign(this, { list, rows: [], shown: [] });
    this.tabs.forEach((tab, index) => (tab.ariaPressed = String(LISTS[index] === list)));
    fill(this.node);
    if (choice.site) chooseSite(null);
    this.load();
  }

  /** Only rows below the window are replaced, so that none moves under the pointer. Decided ones stay for an undo. */
  load = reporting(async () => {
    const request = ++this.requests;
    this.loadedAt = performance.now();
    const found = await call(this.list.request);
    if (request !== this.requests) return;
    const seen = this.nodes.filter((node) => node.getBoundingClientRect().top < innerHeight).length;
    const [unseen, wasEmpty] = [new Set(this.shown.slice(seen)), !this.shown.length];
    const kept = this.rows.filter((row) => !unseen.has(row));
    const keptSites = new Set(kept.map(({ site }) => site));
    this.rows = kept.concat(found.filter(({ site }) => !keptSites.has(site)));
    this.draw();
    const hasRoomForPanel = matchMedia("(min-width: 761px)").matches;
    if (wasEmpty && hasRoomForPanel && state.view === "review" && !state.selection) this.step(1);
  });

  belongs(row) {
    const review = reviewOf(row);
    return this.list.includes(review) && (review || !live.withdrawn.has(row.site)) && matches(row, describeRow);
  }

  draw() {
    const first = Math.max(30, this.nodes.length);
    this.shown = this.rows.filter((row) => this.belongs(row));
    const none = state.query ? empty() : empty(this.list.none ?? "There is no such site.");
    // A row keeps its element, and with it the focus.
    const drawn = new Map(this.nodes.map((node) => [node.row, node]));
    const [draw, focused] = [(row) => drawn.get(row) ?? drawRow(row), document.activeElement];
    fill(this.node, this.shown.length ? paged(this.shown, draw, { into: el("ul.sites"), first }) : none);
    if (this.node.contains(focused)) focused.focus({ preventScroll: true });
    this.showChoice();
  }

  get nodes() {
    return [...this.node.querySelectorAll(".site")];
  }

  get current() {
    return this.shown.find(({ site }) => site === choice.site);
  }

  showChoice() {
    for (const node of this.nodes) {
      node.classList.toggle("current", node.row.site === choice.site);
      node.querySelector("input").checked = marked.has(itemOfSite(node.row.site));
    }
  }

  step(offset) {
    const next = this.shown[this.shown.indexOf(this.current) + offset];
    if (!next) return;
    if (this.shown.indexOf(next) >= this.nodes.length) this.node.querySelector(".more").click();
    chooseSite(next.site);
    this.node.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  /** Decided rows leave, and the choice moves on. A row whose decision is undone comes back, and is chosen. */
  followDecisions() {
    const [before, now] = [new Set(this.shown), this.rows.filter((row) => this.belongs(row))];
    if (now.length !== before.size || now.some((row) => !before.has(row))) {
      const [remaining, { current }] = [new Set(now), this];
      const next = this.shown.slice(this.shown.indexOf(current)).find((row) => remaining.has(row)) ?? now.at(-1);
      const chosen = now.find((row) => !before.has(row)) ?? next;
      this.draw();
      if (current && chosen !== current) chooseSite(chosen?.site ?? null);
    }
    if (now.length < SHORT_QUEUE || performance.now() - this.loadedAt > RERANK_MS) this.load();
  }

  /** Moves on at once, so that a quick second key applies to the next site. */
  decide(key) {
    const targets = [targetOfSite(choice.site)];
    this.step(1);
    ACTIONS[key].run(targets);
  }

  get keys() {
    const moves = { j: () => this.step(1), k: () => this.step(-1) };
    const { current } = this;
    if (!current) return moves;
    const decisions = marked.size ? {} : { a: () => this.decide("a"), r: () => this.decide("r") };
    return { ...moves, ...decisions, x: () => toggleMark(itemOfSite(current.site)), o: () => readPage(current.url) };
  }
}

export const reviewView = {
  id: "review",
  title: "Review",
  caption: "The queue holds the sites of which the crawl is least sure, so their review teaches it most.",
  available: true,
  get keys() {
    return this.sites?.keys;
  },
  mount(body) {
    const sites = (this.sites = new ReviewList(body));
    let isShown = false;
    listen("decisions", () => state.view === "review" && sites.followDecisions());
    onChange(() => (isShown &&= state.view === "review"));
    return ({ searched }) => {
      if (!isShown) {
        isShown = true;
        return sites.open(sites.list);
      }
      if (searched) sites.draw();
      sites.showChoice();
    };
  },
};
