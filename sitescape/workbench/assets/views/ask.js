// Ask: the profiles and the stored pages that are nearest to a description.

import { button, el, empty, fill, paged } from "../../../explorer/assets/dom.js";
import { countOf, profiles } from "../../../explorer/assets/model.js";
import { navigate, select } from "../../../explorer/assets/state.js";
import { capitalise, shorten } from "../../../explorer/assets/text.js";
import { call } from "../api.js";
import { chooseSite, mark, targetOf, targetOfSite } from "../choice.js";
import { sentence } from "../notice.js";
import { readPage } from "../reader.js";
import { siteRow } from "./site-row.js";

function profileAnswers(rows) {
  const byKey = new Map(profiles.map((profile) => [profile.key, profile]));
  const draw = ({ key, why, score }) => {
    const profile = byKey.get(key);
    return siteRow(profile ? targetOf(profile) : targetOfSite(key), {
      onChoose: () => (profile ? select(profile) : chooseSite(key)),
      text: shorten(profile?.details?.summary ?? "", 300),
      facts: [`Similarity ${score.toFixed(2)}`, capitalise(why)],
    });
  };
  const placed = rows.map(({ key }) => byKey.get(key)).filter((profile) => profile?.x != null);
  function showOnMap() {
    navigate("map", null);
    mark(placed);
  }
  return [
    el("h2.part", `The nearest ${countOf(rows.length)}`, placed.length > 0 && button(".more", showOnMap, "Show on the map")),
    paged(rows, draw, { into: el("ul.sites"), first: 8 }),
  ];
}

function pageAnswers(rows) {
  const draw = ({ url, site, title, snippet }) =>
    el(
      "li",
      url ? button(".pick", () => readPage(url), el("strong", title || url)) : el("strong", title),
      el("p.excerpt", snippet),
      site && button(".more", () => chooseSite(site), site),
    );
  return [el("h2.part", "Pages"), rows.length ? paged(rows, draw, { into: el("ul.hits"), first: 8 }) : empty("No page matches.")];
}

export const askView = {
  id: "ask",
  title: "Ask",
  caption: "Describe what you are looking for. The answers come from the store, not from the web.",
  available: true,
  mount(body) {
    const words = el("input", { required: "", "aria-label": "Question", placeholder: "companies that install heat pumps" });
    const exact = el("input", { type: "checkbox" });
    const answers = el("div");

    function answer(name, given, draw) {
      const node = el("div", el("p.empty", "Looking…"));
      call(name, given).then(
        (rows) => fill(node, draw(rows)),
        (error) => fill(node, el("p.empty", sentence(error.message))),
      );
      return node;
    }

    function onsubmit(event) {
      event.preventDefault();
      fill(
        answers,
        !exact.checked && answer("similar", { text: words.value }, profileAnswers),
        answer("find", { words: words.value, meaning: !exact.checked }, pageAnswers),
      );
    }

    const submit = el("button.button.primary", "Ask");
    body.append(el("form.ask", { onsubmit }, words, submit, el("label.check", exact, "Exactly these words")), answers);
    return () => {};
  },
};
