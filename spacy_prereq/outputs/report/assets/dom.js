// Building elements. Text only ever enters the page as text nodes, so it cannot become markup.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

/** h("p.note", {title: "…"}, "text", child); the attributes may be left out. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return build(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, rest);
}

function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces an element's children. The focus passes to the new control with the same data-key. */
function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren();
  build(element, {}, children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const range = (start, end) => Array.from({ length: end - start }, (_, step) => start + step);
const joined = (items, between = ", ") => present(items).flatMap((item, at) => (at ? [between, item] : [item]));
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function duration(minutes) {
  if (minutes < 60) return `${minutes} min`;
  return minutes < 600 && minutes % 60
    ? `${Math.floor(minutes / 60)} h ${minutes % 60} min`
    : `${number(Math.round(minutes / 60))} h`;
}

/** A list that builds its first items at once, and the rest on request. */
function longList(selector, items, makeItem, first) {
  const list = h(selector, items.slice(0, first).map(makeItem));
  const rest = () => items.length - list.children.length;
  const label = () => `Show ${rest() > 200 ? "200 of " : ""}${number(rest())} more`;
  const more = h("button.link.more", label());
  more.onclick = () => {
    const added = items.slice(list.children.length, list.children.length + 200).map(makeItem);
    list.append(...added);
    added[0].querySelector("a")?.focus();
    if (rest()) more.textContent = label();
    else more.remove();
  };
  return [list, rest() > 0 && more];
}
