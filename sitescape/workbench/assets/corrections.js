// The column of the stakeholders' table in which a type is corrected.

import { data } from "../../explorer/assets/data.js";
import { el } from "../../explorer/assets/dom.js";
import { capitalise } from "../../explorer/assets/text.js";
import { correct } from "./decisions.js";
import { following } from "./live.js";

function typeMenu(row) {
  const choices = [
    ...data.live.stakeholder_types.map((type) => [type, capitalise(type)]),
    ["none", "Not a stakeholder"],
    ...(row.checked ? [["auto", "Automatic again"]] : []),
  ];
  const menu = el(
    "select",
    { "aria-label": `Correct the type of ${row.name}` },
    el("option", { value: "", hidden: "" }, "Correct…"),
    choices.map(([value, title]) => el("option", { value }, title)),
  );
  const showType = () => (menu.value = row.checked ? row.type : "");
  menu.onchange = () => correct(row, menu.value).then(showType);
  showType();
  return menu;
}

export const correctionColumn = {
  title: "Correction",
  value: (row) => (row.checked ? row.type : ""),
  csv: {},
  cell: (row) => following("span.screen-only", () => typeMenu(row)),
};
