// Building elements. Strings only ever become text nodes, so crawled text cannot become markup.

/** el("p.note", {title: "..."}, "text", otherElement, [more]); false and null children are skipped. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

export const button = (selector, onclick, ...children) =>
  el(`button${selector}`, { type: "button", onclick }, children);

/** A link for an http(s) address, and plain text for any other. */
export function webLink(url, text = url.replace(/^https?:\/\/|\/$/g, "")) {
  if (!/^https?:\/\//i.test(url)) return el("span.url", url);
  return el("a.url", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

export const bar = (share, colour = "var(--accent)") =>
  el("span.bar", { "aria-hidden": true }, el("span", { style: `width:${100 * share}%;background:${colour}` }));

export const section = (heading, ...content) => el("section", el("h3", heading), content);

export const empty = (text = "Nothing here matches the search.") => el("p.empty", text);

/** The first few items, and a button for more. `into` receives the drawn items. */
export function paged(items, draw, { into = el("ul.rows"), first = 12, step = 100 } = {}) {
  let shown = 0;
  const more = button(".more", () => show(step)[0].querySelector("button, a, select")?.focus());
  function show(count) {
    const drawn = items.slice(shown, (shown += count)).map(draw);
    into.append(...drawn);
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    return drawn;
  }
  show(first);
  return [into, more];
}
