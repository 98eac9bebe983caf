// Modal dialogs.

import { button, el } from "../../explorer/assets/dom.js";

export function openDialog(selector, title, ...content) {
  const close = el("button.close", { type: "button", "aria-label": "Close", onclick: () => dialog.close() }, "×");
  const dialog = el(`dialog${selector}`, { "aria-label": title }, el("h2", title), content, close);
  dialog.onclose = () => dialog.remove();
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/** Asks for one value, and passes it to `onAnswer`. `input` holds the field's attributes, and `more` further controls. */
export function askFor({ title, help, label, action, input = {}, suggestions = [], more }, onAnswer) {
  const field = el("input", { required: "", autocomplete: "off", list: "suggestions", ...input });
  const options = suggestions.slice(0, 500).map((value) => el("option", { value }));
  function onsubmit(event) {
    event.preventDefault();
    dialog.close();
    onAnswer(field.value.trim());
  }
  const form = el(
    "form",
    { onsubmit },
    help && el("p.caption", help),
    el("label.field", label, field),
    more,
    el("datalist", { id: "suggestions" }, options),
    el(
      "p.buttons",
      el("button.button.primary", action),
      button(".button", () => dialog.close(), "Cancel"),
    ),
  );
  const dialog = openDialog(".question", title, form);
  field.select();
}
