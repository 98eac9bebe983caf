// A site or a profile in a list, with its buttons to accept and reject.

import { button, el } from "../../../explorer/assets/dom.js";
import { reviewButtons } from "../actions.js";
import { following, tagsOf } from "../live.js";

export function siteRow(target, { onChoose, text, facts, checkbox }) {
  const tags = () => tagsOf(target).map((name) => el("span.tag.good", name));
  return el(
    "li.site",
    { onclick: (event) => event.target.closest("button, input, a") || onChoose() },
    checkbox,
    el(
      "div",
      el(
        "p.name",
        button(".pick", onChoose, target.label),
        target.label !== target.key && el("span.remark", target.key),
        following("span.chips", tags),
      ),
      text && el("p.excerpt", text),
      el("p.remark", facts.filter(Boolean).join(" · ")),
    ),
    reviewButtons([target]),
  );
}
