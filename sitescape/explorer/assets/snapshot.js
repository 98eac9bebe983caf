// Saves a view as a PNG: its elements are copied, with canvases as images, and drawn through an SVG.

import { data } from "./data.js";
import { el } from "./dom.js";
import { saveFile } from "./download.js";
import { formatDate } from "./text.js";

const MAX_HEIGHT = 4000;

/** A copy of the view under a heading. The style sheet hides its instructions and controls. */
function sheetOf(pane, heading) {
  const copy = pane.cloneNode(true);
  const copies = copy.querySelectorAll(".plane");
  for (const [n, plane] of pane.querySelectorAll(".plane").entries()) {
    const { clientWidth: width, clientHeight: height } = plane;
    copies[n].replaceWith(el("img", { src: plane.image(), width, height, alt: "" }));
  }
  const tiles = pane.querySelector(".tiles");
  if (tiles) copy.querySelector(".tiles").style.flex = `0 0 ${tiles.clientHeight}px`;
  return el(
    "div.snapshot",
    { style: `width:${pane.clientWidth}px` },
    el("h2", heading),
    copy,
    el("p.credit", `${data.title} · ${formatDate(data.created)}`),
    document.getElementById("style").cloneNode(true),
  );
}

export async function saveImage({ id, title, pane }, selection) {
  const sheet = sheetOf(pane, selection ? `${title}: ${selection.label}` : title);
  const [width, height] = [pane.clientWidth, Math.min(document.body.appendChild(sheet).offsetHeight, MAX_HEIGHT)];
  sheet.remove();
  const markup = new XMLSerializer()
    .serializeToString(sheet)
    .toWellFormed()
    .replace(/(?![\t\n\r])[\p{Cc}\ufffe\uffff]/gu, "");
  // As wide and high as the window, so that the same media queries apply. The canvas cuts off the rest.
  const frame = { width: Math.max(width, innerWidth), height: Math.max(height, innerHeight) };
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${frame.width}" height="${frame.height}">
    <foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = el("canvas", { width: 2 * width, height: 2 * height });
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, 2 * frame.width, 2 * frame.height);
  canvas.toBlob((blob) => saveFile(blob, `${id}.png`));
}
