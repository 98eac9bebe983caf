// The form that starts or resumes a crawl.

import { data } from "../../../explorer/assets/data.js";
import { button, el, fill } from "../../../explorer/assets/dom.js";
import { isBusy, listen, live, requestState } from "../live.js";
import { clearNotice, reporting } from "../notice.js";

const field = (label, control, help) => el("label.field", el("span", label), control, help && el("span.remark", help));
const textInput = (name, placeholder) => el("input", { name, placeholder, autocomplete: "off" });
const numberInput = (name, min, more) => el("input", { name, type: "number", min, ...more });

const base64Of = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

function moreOptions() {
  const scope = el(
    "select",
    { name: "scope" },
    el("option", { value: "web" }, "To any site"),
    el("option", { value: "seeds" }, "Within the seeds' sites"),
  );
  return el(
    "details",
    el("summary", "More options"),
    field("Off topic", textInput("not_topic", "jobs, news")),
    el(
      "div.pair",
      field("Follow links", scope),
      field("Languages", textInput("language", "Any; or en,de")),
      field("Pages a site", numberInput("max_site_pages", 1)),
      field("Links from a seed", numberInput("depth", 0, { placeholder: "No limit" })),
      field("Seconds between requests to a site", numberInput("delay", 0, { step: "any" })),
    ),
    el("label.check", el("input", { name: "refresh", type: "checkbox" }), "Fetch stored pages again, to find changes"),
  );
}

function valueOf({ type, value, checked }) {
  if (type === "checkbox") return checked;
  if (type === "number") return value === "" ? null : Number(value);
  return value;
}

/** Returns the form, with `show(status)` to follow the store and `attach(file)` for a dropped file. */
export function crawlForm() {
  let [file, resumable, optionsShown] = [null, false, false];
  const seeds = el("textarea", { name: "seeds", rows: 5, spellcheck: false, placeholder: "example.com\nexample.org" });
  const picker = el("input", { type: "file", hidden: "", onchange: () => form.attach(picker.files[0]) });
  const [attachment, submit] = [el("p.remark"), el("button.button.primary", { disabled: "" }, "Start the crawl")];
  const stop = button(".button", reporting(() => requestState("stop")), "Stop");
  const form = el(
    "form.crawl-form",
    field("Seeds", seeds),
    attachment,
    picker,
    field("Or search words", textInput("query", "grid batteries"), "They are sent to search services."),
    el(
      "div.pair",
      field("Topic", textInput("topic", "From the seeds")),
      field("Pages in all", numberInput("max_pages", 1)),
    ),
    moreOptions(),
    el("p.buttons", submit, stop),
  );

  function showButtons() {
    fill(submit, resumable ? "Resume the crawl" : "Start the crawl");
    submit.disabled = !optionsShown;
    submit.hidden = isBusy();
    stop.hidden = live.task?.status !== "running";
  }

  form.attach = (chosen) => {
    file = chosen;
    picker.value = "";
    if (file) return fill(attachment, el("strong", file.name), " ", button(".more", () => form.attach(null), "Remove"));
    fill(attachment, "Or drop a spreadsheet or bookmarks here. ", button(".more", () => picker.click(), "Choose a file"));
  };

  form.show = ({ options, seed_count: seedCount }) => {
    for (const [name, value] of optionsShown ? [] : Object.entries(options)) {
      const control = form.elements[name];
      if (control && !control.dataset.edited) control.value = value ?? "";
    }
    [resumable, optionsShown] = [seedCount > 0, true];
    showButtons();
  };

  form.oninput = (event) => (event.target.dataset.edited = true);
  form.onsubmit = reporting(async (event) => {
    event.preventDefault();
    clearNotice();
    const named = [...form.elements].filter(({ name }) => name);
    const given = Object.fromEntries(named.map((control) => [control.name, valueOf(control)]));
    if (!resumable && !file && !given.seeds.trim() && !given.query.trim()) {
      seeds.focus();
      throw new Error("give some seeds or search words to start from");
    }
    if (file?.size > data.live.upload_bytes) {
      throw new Error(`${file.name} is over ${data.live.upload_bytes / 1e6} MB; give it to \`sitescape crawl\``);
    }
    await requestState("crawl", { ...given, ...(file && { file_name: file.name, file_content: await base64Of(file) }) });
    form.elements.refresh.checked = false;
  });
  listen("task", showButtons);
  form.attach(null);
  showButtons();
  return form;
}
