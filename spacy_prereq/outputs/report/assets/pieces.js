// The pieces that several views share: links, badges, and quoted evidence.

const HUES = [222, 160, 32, 285, 350, 195, 95, 255];
const hueOf = (part) => `--hue:${HUES[familyOf(part) % HUES.length]}`;

/** A colour stands for a topic or, where there are none, for a stretch of the order. */
function familyOf(part) {
  if (topics.length > 1) return part.topic ?? pages[part.start].topic;
  return part.parts ? part.index - 1 : Math.max(part.parent.index - 1, 0);
}

const selectPage = (page) => select({ page: page.id, group: page.parent.index || null });
const selectEdge = (from, to) => select({ from: keyOf(from), to: keyOf(to) });
const pageLink = (page) => link({ page: page.id }, page.title, () => selectPage(page));
const conceptLink = (name) => conceptLinkAs(name, name);
const conceptLinkAs = (name, text) => link({ concept: name }, text, () => select({ concept: name }));
const whereQuoted = ({ page, line }, ...more) => h("p.note", joined([pageLink(page), lineOf(page, line), more], " · "));
const badge = (page) => h("span.badge", { style: hueOf(page) }, page.place + 1);
const tag = (text) => text && h("span.tag", text);
const kindTag = (page) => tag(page.leftOut ? "left out" : KIND_NAMES[page.kind]);
const stretch = ({ start, end }) => h("span.note", end - start > 1 ? `pages ${start + 1}–${end}` : `page ${end}`);
const command = (words) => h("code", `spacy-prereq ${words}`);
const section = (title, count, ...body) =>
  count > 0 && h("section", h("h3", title, h("span.count", number(count))), body);
/** A section that is a list, of which so many items are shown at `first`. */
const listing = (title, items, makeItem, first, note) =>
  section(title, items.length, note && h("p.note", note), longList("ul", items, makeItem, first));

function link(address, text, follow) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    follow();
  };
  return h("a.link", { href: `#${new URLSearchParams(address)}`, onclick }, text);
}

const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A sentence, with the first mention of a concept marked. */
function quotation(text, name) {
  const names = [name, ...aliasesOf(name)].filter(Boolean).sort((a, b) => b.length - a.length);
  const pattern = names.map(literally).join("|");
  const found = pattern && new RegExp(`(?<![\\p{L}\\p{N}])(?:${pattern})(?:e?s)?(?![\\p{L}\\p{N}])`, "iu").exec(text);
  if (!found) return h("blockquote", text);
  return h("blockquote", text.slice(0, found.index), h("mark", found[0]), text.slice(found.index + found[0].length));
}

/** @type {(use: Use, label: unknown, note?: unknown) => HTMLElement} */
function evidence(use, label, note) {
  const place = use.text ? lineOf(use.page, use.line) : "not found on the page";
  const where = h("span.note", joined([note, place], " · "));
  const quoted = use.text && quotation(use.text, use.name);
  return h(`li.evidence.${use.role}`, h("div.row", label, where), quoted, correcting.use(use));
}

/** @param {Use | undefined} use Evidence that says in words, and not by colour alone, what the page does. */
function labelledEvidence(use) {
  if (!use) return null;
  const verb = { outcome: use.defined ? "Defined" : "Taught", prerequisite: "Used", mention: "Mentioned" }[use.role];
  return evidence(use, h("span", h("b", verb), " in ", pageLink(use.page)));
}

const titleLine = (page) => h("div.row.start", pageLink(page), kindTag(page));

/** A page in a list, with a line below it and something to its right. */
function pageItem(page, note, aside) {
  return h("li.neighbour", badge(page), h("div", titleLine(page), h("div.note", note)), aside);
}

/** The pages that would do in this one's place, with their sources, since their titles are often the same. */
function offeredInstead(page) {
  const others = alternativesOf(page).filter((other) => !other.leftOut);
  const named = (other) => [pageLink(other), other.source && ` (${other.source})`];
  return others.length > 0 && h("p.note.instead", "Or read ", joined(others.map((other) => h("span", named(other)))));
}
