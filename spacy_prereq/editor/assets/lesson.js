// A lesson's text with its concepts marked. It arrives as plain strings, never as markup.

const MOST_NAME_WORDS = 6; // A longer selection is offered as a definition, and a shorter one as a concept.
const MOST_DEFINED = 4; // concepts that a selection is offered as the definition of
const BLOCK_TAGS = new Map([
  ["item", "p.item"],
  ["cell", "p.cell"],
  ["caption", "p.caption"],
]);

const lessonText = h("article.lesson");
const selectionBar = h("div.selection-bar", { role: "group", "aria-label": "The selected text", hidden: "" });
let shownLesson = { id: "", version: -1 };

function openLesson(page) {
  openView("lesson", { ...NOTHING_SELECTED, lesson: page.id, page: isWide() ? page.id : null });
}

function buildLesson() {
  if (!byId("lesson").children.length) fill(byId("lesson"), h("div", { id: "lesson-head" }), lessonText, selectionBar);
}

async function showLesson() {
  const page = pageOf(state.get("page")) ?? pageOf(state.get("lesson")) ?? pageOf(shownLesson.id) ?? pages[0];
  if (shownLesson.id === page.id && shownLesson.version === editing.version) return;
  const isNew = shownLesson.id !== page.id;
  const wanted = { id: page.id, version: editing.version };
  shownLesson = wanted;
  fill(byId("lesson-head"), lessonHead(page));
  if (isNew) fill(lessonText);
  const blocks = await fetched("lesson", { page: page.id }).catch(reasonOf);
  if (shownLesson !== wanted) return;
  const marked = new Set();
  const failed = typeof blocks === "string" && h("p.warning", `The lesson cannot be shown: ${blocks}.`);
  fill(lessonText, failed || blocks.map((block) => lessonBlock(block, page, marked)));
  if (isNew) byId("view").scrollTo(0, 0);
}

function lessonHead(page) {
  const turn = (text, other) => other && action(text, text, () => openLesson(other), { title: other.title });
  const key = ["outcome", "prerequisite", "mention"].map((role, at) =>
    h(`span.concept.${role}`, ["taught", "assumed", "mentioned"][at]),
  );
  return [
    h("p.kind", `Page ${page.place + 1} of ${number(pages.length)} · ${page.id}`),
    h(
      "p.actions",
      turn("Previous page", pages[page.place - 1]),
      turn("Next page", pages[page.place + 1]),
      action("Details", "lesson details", () => selectPage(page)),
    ),
    h("p.note.key", "Concepts are ", joined(key), ". Click one to change it, or select text to add one."),
  ];
}

/** `marked` has the concepts met so far. Only a concept's first mention is a stop for the Tab key. */
function lessonBlock({ kind, level, pieces, text }, page, marked) {
  if (kind === "listing") return h("pre", text);
  const piece = ([name, runs]) => {
    const [use, content] = [useOn(page, name), runs.map(([words, style]) => (style ? h(style, words) : words))];
    if (!use) return content;
    const onclick = () => getSelection()?.isCollapsed && openConcept(use);
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      openConcept(use);
    };
    // A real button could not be selected as text, nor be broken across lines.
    const stop = !marked.has(name) && { role: "button", tabindex: 0, onkeydown, "data-key": `mark ${name}` };
    marked.add(name);
    const title = `This page ${verbOf(use)} “${name}”`;
    return h(`span.concept.${use.role}`, { title, onclick, "data-concept": name, ...stop }, content);
  };
  return h(kind === "heading" ? (level > 1 ? "h3" : "h2") : (BLOCK_TAGS.get(kind) ?? "p"), pieces.map(piece));
}

function showSelection() {
  const chosen = getSelection();
  const range = chosen?.rangeCount && lessonText.contains(chosen.anchorNode) ? chosen.getRangeAt(0) : null;
  const text =
    range && lessonText.contains(chosen?.focusNode ?? null) ? String(chosen).trim().replace(/\s+/g, " ") : "";
  if (!text && selectionBar.contains(document.activeElement)) return;
  const page = pageOf(shownLesson.id);
  const offers = range && page && /[\p{L}\p{N}]/u.test(text) ? selectionOffers(text, range, page) : [];
  const button = ([label, save]) =>
    action(label, label, () => {
      chosen?.removeAllRanges();
      selectionBar.hidden = true;
      save();
    });
  selectionBar.hidden = !offers.length;
  fill(selectionBar, h("span.title", `“${text}”`), offers.map(button));
}

/** @returns {[string, () => unknown][]} Each button's text, and its edit. */
function selectionOffers(text, range, page) {
  if (text.split(" ").length <= MOST_NAME_WORDS) {
    const name = text.replace(/^[\s"“‘(,.;:]+|[\s"”’,.;:!?]+$/g, "");
    return [
      ["Taught here", () => setRole(page, "teaches", name)],
      ["Assumed here", () => setRole(page, "assumes", name)],
      ["Add as a concept", () => addConcept(name)],
    ];
  }
  const inside = [...lessonText.querySelectorAll(".concept")].filter((mark) => range.intersectsNode(mark));
  const names = new Set(inside.map((mark) => mark.getAttribute("data-concept") ?? ""));
  return [...names].slice(0, MOST_DEFINED).map((name) => [`Defines “${name}”`, () => define(name, text)]);
}
