// The workbench's part of the header: the running task, and the commands on the whole store.

import { data } from "../../explorer/assets/data.js";
import { button, el, fill } from "../../explorer/assets/dom.js";
import { saveFile } from "../../explorer/assets/download.js";
import { onChange } from "../../explorer/assets/state.js";
import { number } from "../../explorer/assets/text.js";
import { userColumns } from "../../explorer/assets/views/list.js";
import { fetchFile } from "./api.js";
import { inOwnView } from "./choice.js";
import { undo } from "./decisions.js";
import { askFor } from "./dialog.js";
import { showKeys } from "./keys.js";
import { isBusy, isOutdated, listen, live, requestState, updateViews } from "./live.js";
import { notify, reporting } from "./notice.js";

const start = reporting(requestState);

const download = reporting(async (name, given, fileName) => {
  notify("Writing the file…", { lasting: true });
  saveFile(await fetchFile(name, given), fileName);
  notify("The file is in your downloads.");
});

function askForTitle() {
  const boxes = [...userColumns].map((value) => el("input", { type: "checkbox", value }));
  const chosen = () => boxes.filter(({ checked }) => checked).map(({ value }) => value);
  const question = {
    title: "Download the report",
    help: "One file with the explorer's views, which works offline and can be passed on.",
    label: "Title",
    action: "Download",
    input: { value: data.title },
    more: boxes.length > 0 && [
      el("p.caption", "Your own columns may hold private notes. The report has only those that you tick."),
      boxes.map((box) => el("label.check", box, box.value)),
    ],
  };
  askFor(question, (title) => download("report", { title, columns: chosen() }, "report.html"));
}

function askForClusters() {
  const question = {
    title: "Map again",
    label: "Number of communities",
    action: "Map",
    input: { type: "number", min: 1, required: null, placeholder: "Automatic" },
  };
  askFor(question, (count) => start("map", count ? { clusters: Number(count) } : { automatic: true }));
}

function menu(title, items) {
  const list = el("div.menu", { popover: "" });
  const choose = (run) => () => (list.hidePopover(), run());
  fill(list, items.map(([label, run]) => button("", choose(run), label)));
  const opener = el("button.button", { type: "button" }, title, el("span", { "aria-hidden": true }, " ▾"));
  opener.popoverTargetElement = list;
  opener.onclick = () => {
    const { bottom, right } = opener.getBoundingClientRect();
    list.style.inset = `${bottom + 4}px ${Math.min(innerWidth - right, innerWidth - 260)}px auto auto`;
  };
  return [opener, list];
}

export function addHeader() {
  const [progress, stop] = [el("span"), button(".more", () => start("stop"), "Stop")];
  const activity = el("span.activity", progress, stop);
  const update = button(".button.update", () => updateViews(), "Update the views");
  const mapAgain = button(".button", () => start("map"), data.clusters.length ? "Map again" : "Map");
  const commands = el(
    "div.commands.screen-only",
    activity,
    update,
    button(".button", undo, "Undo"),
    mapAgain,
    menu("Download", [
      ["Report (HTML)…", askForTitle],
      ["Table of companies (Excel)", () => download("table", { format: "xlsx" }, "companies.xlsx")],
      ["Table of companies (CSV)", () => download("table", { format: "csv" }, "companies.csv")],
    ]),
    menu("More", [
      ["Set the number of communities…", askForClusters],
      ["Find the seeds' stakeholders", () => start("stakeholders")],
      ["Keys", showKeys],
    ]),
  );

  function show() {
    const { step, done, total, status } = live.task ?? {};
    fill(progress, status === "stopping" ? "Stopping" : [step, total > 0 && ` ${number(done)} of ${number(total)}`]);
    activity.hidden = !isBusy();
    mapAgain.disabled = isBusy();
    stop.hidden = status !== "running";
    update.hidden = !isOutdated() || inOwnView();
  }

  document.getElementById("tabs").before(commands);
  listen("task", show);
  listen("decisions", show);
  onChange(show);
}
