// A stored page: its text, and why it was fetched.

import { el, fill, section, webLink } from "../../explorer/assets/dom.js";
import { formatDate, percent } from "../../explorer/assets/text.js";
import { call } from "./api.js";
import { openDialog } from "./dialog.js";
import { reporting, sentence } from "./notice.js";

const STEP_NAMES = {
  seed: "Your seed",
  example: "Your example",
  link: "A link",
  redirect: "A redirect",
  listing: "A sitemap or feed",
};

function termList(heading, terms, selector) {
  const words = Object.keys(terms);
  return words.length > 0 && section(heading, el("p.chips", words.map((word) => el(selector, word))));
}

const MAX_PARAGRAPHS = 5000;

function paragraphs(text) {
  const lines = text.split("\n");
  return [...lines.slice(0, MAX_PARAGRAPHS), lines.slice(MAX_PARAGRAPHS).join(" ")].map((line) => el("p", line));
}

const pathStep = ({ url, via, anchor }) =>
  el("li", STEP_NAMES[via] ?? via, anchor && [" ", el("q", anchor)], el("p.remark", webLink(url)));

const explanation = ({ relevance, path, terms_for: termsFor, terms_against: termsAgainst }) => [
  section(
    "Why it was fetched",
    path.length ? el("ol.path", path.map(pathStep)) : el("p", "No crawl led here: it was imported or searched for."),
  ),
  relevance != null && section("Relevance", el("p", `${percent(relevance)} likely to be on topic`)),
  termList("Words for it", termsFor, "span.tag.good"),
  termList("Words against it", termsAgainst, "span.tag"),
];

export const readPage = reporting(async (url) => {
  const page = await call("page", { url });
  const [text, why] = [el("div.page-text", { tabindex: 0 }), el("div.why", el("p.remark", "Tracing its path…"))];
  const showText = (whole) => fill(text, paragraphs((whole ? page.text : page.main_text) || "This page has no text."));
  const toggle = el("input", { type: "checkbox", onchange: () => showText(toggle.checked) });
  showText(false);
  openDialog(
    ".reader",
    page.title || page.url,
    el("p.remark", webLink(page.url), ` · stored on ${formatDate(page.fetched_at)}`),
    page.verdict !== "page" && el("p.warning", `This is not the site's own content: ${page.verdict}.`),
    el(
      "div.columns",
      el("div", page.text !== page.main_text && el("label.check", toggle, "With menus and footers"), text),
      why,
    ),
  );
  text.focus({ preventScroll: true });
  fill(why, await call("explain", { url }).then(explanation, (error) => sentence(error.message)));
});
