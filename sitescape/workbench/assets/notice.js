// The one-line notice at the bottom of the window.

import { button, el, fill } from "../../explorer/assets/dom.js";
import { withCode } from "../../explorer/assets/views/crawl.js";
import { inWorkbenchWords } from "./advice.js";

const NOTICE_MS = 7000;

const noticeNode = document.body.appendChild(el("div.toast", { id: "notice", role: "status" }));
let noticeTimer;

/** A message of the server as a sentence, with `commands` set as code. One that starts with a name keeps its case. */
export const sentence = (text) =>
  withCode(inWorkbenchWords(text).replace(/^[a-z](?=[a-z]*\s)/, (letter) => letter.toUpperCase()));

/** `action` is [label, function]. A `lasting` notice stays until the next one. */
export function notify(text, { action, lasting, error } = {}) {
  clearTimeout(noticeTimer);
  noticeNode.classList.toggle("error", Boolean(error));
  const dismiss = el("button", { type: "button", "aria-label": "Dismiss", onclick: clearNotice }, "×");
  fill(noticeNode, el("span", sentence(text)), action && button("", action[1], action[0]), dismiss);
  if (!lasting) noticeTimer = setTimeout(clearNotice, NOTICE_MS);
}

export function clearNotice() {
  fill(noticeNode);
}

export const notifyError = (error) => notify(error.message, { lasting: true, error: true });

/** The function, with its failure shown as a notice. */
export const reporting =
  (work) =>
  (...given) =>
    work(...given).catch(notifyError);
