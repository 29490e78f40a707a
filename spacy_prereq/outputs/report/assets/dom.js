// Building elements. Text only ever enters the page as text nodes, so it cannot become markup.

const MORE_AT_ONCE = 200;

const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const joined = (items, between = ", ") => present(items).flatMap((item, at) => (at ? [between, item] : [item]));

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const allOf = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {<T extends Element>(element: T, attributes: object, children: unknown[]) => T} */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

/**
 * h("p.note", {title: "…"}, "text", child); the attributes may be left out.
 * @template {string} S
 * @param {S} selector
 * @returns {ElementOf<S>}
 */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const element = /** @type {ElementOf<S>} */ (document.createElement(tag));
  return build(element, { class: classes.join(" ") || null, ...attributes }, rest);
}

function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A control's `data-key` stays the same when the control is built anew. */
const focusedKey = () => document.activeElement?.getAttribute("data-key");

/** @param {ParentNode} within */
function focusByKey(key, within = document) {
  if (key) allOf(`[data-key="${CSS.escape(key)}"]`, within)[0]?.focus({ preventScroll: true });
}

/** Replaces an element's children. The focus passes to the new control with the same data-key. */
function fill(element, ...children) {
  const key = element.contains(document.activeElement) && focusedKey();
  element.replaceChildren();
  build(element, {}, children);
  focusByKey(key, element);
}

/** A list that builds its first items at once, and the rest on request or when it is printed. */
function longList(selector, items, makeItem, first) {
  const list = h(selector, items.slice(0, first).map(makeItem));
  const rest = () => items.length - list.children.length;
  const label = () => `Show ${rest() > MORE_AT_ONCE ? `${MORE_AT_ONCE} of ` : ""}${number(rest())} more`;
  const more = h("button.link.more", label());
  const extend = (count) => {
    const added = items.slice(list.children.length, list.children.length + count).map(makeItem);
    build(list, {}, added);
    if (rest()) more.textContent = label();
    else more.remove();
    return added;
  };
  more.onclick = () => extend(MORE_AT_ONCE)[0].querySelector("a, button")?.focus();
  more.addEventListener("complete", () => extend(Infinity));
  return [list, rest() > 0 && more];
}

/** A disclosure whose body is built when it is first opened. */
function disclosure(selector, summary, makeBody) {
  const element = h(selector, summary);
  summary.onclick = () => {
    if (element.children.length === 1) build(element, {}, [makeBody()]);
  };
  return element;
}
