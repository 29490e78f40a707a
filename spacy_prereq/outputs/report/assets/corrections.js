// Beside each thing that can be corrected, the lines to copy into a corrections file.

const COPIED_MILLISECONDS = 2000;
const SINGLE_TEXT_VERBS = ["kind", "precedes", "follows", "topic-precedes", "topic-follows", "topic-name", "means"];
const ROLE_CORRECTIONS = {
  teaches: "The page is there to teach it",
  explains: "The page defines it in passing",
  assumes: "A reader needs it first",
  mentions: "The page only mentions it",
};

/** As `corrections.correction_line` writes it. */
function correctionLine(subject, verb, ...names) {
  const written = (text, isListed) => {
    const tidied = text.trim().replace(/\s+/g, " ");
    const needsQuotes = /["“”:]|(?<!\S)#/.test(tidied) || (isListed && tidied.includes(","));
    return needsQuotes ? `"${tidied.replaceAll('"', '""')}"` : tidied;
  };
  const listed = names.map((name) => written(name, !SINGLE_TEXT_VERBS.includes(verb)));
  return `${written(subject, false)} ${verb}: ${listed.join(", ")}`.trimStart();
}

/** Where the clipboard is refused, the line is left selected for the user's own keys. */
function lineToCopy(meaning, line) {
  const text = h("code", line);
  const button = h("button.button", { "aria-live": "polite" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(line);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(text);
      button.textContent = "Selected";
    }
    setTimeout(() => button.replaceChildren("Copy"), COPIED_MILLISECONDS);
  };
  return h("div.to-copy", { role: "group", "aria-label": meaning }, h("span.note", meaning), text, button);
}

/** `makeLines` gives, for each, what it means and then its subject, verb and names. */
function correctionLines(what, makeLines, text = "Correct this") {
  const summary = h("summary.link", { "aria-label": `${text}: ${what}` }, text);
  return disclosure("details.correct", summary, () => [
    makeLines()
      .filter(Boolean)
      .map(([meaning, subject, verb, ...names]) => lineToCopy(meaning, correctionLine(subject, verb, ...names))),
    h(
      "p.note",
      ["Put the line in a text file, and give that to any command with ", h("code", "--corrections"), ". "],
      ["Or correct by clicking, with ", command("edit SOURCE"), "."],
    ),
  ]);
}

/** @param {Use} use */
function useLines({ page, name, role, main }) {
  const current = { outcome: main ? "teaches" : "explains", prerequisite: "assumes", mention: "mentions" }[role];
  const others = Object.entries(ROLE_CORRECTIONS).filter(([verb]) => verb !== current);
  return [...others.map(([verb, meaning]) => [meaning, page.id, verb, name]), ["It is no concept", "", "drop", name]];
}

/** @param {Page} page */
function pageLines({ id, kind, leftOut, place }) {
  const [earlier, later] = [pages[place - 1], pages[place + 1]];
  return [
    leftOut ? ["Put it back in the course", "", "keep", id] : ["Leave it out of the course", "", "leave-out", id],
    earlier && ["Move it before another page", id, "precedes", earlier.id],
    later && ["Move it after another page", id, "follows", later.id],
    ["It is a lesson, overview, reference, exercise or other", id, "kind", kind === "lesson" ? "reference" : "lesson"],
    ["It teaches something that is not listed", id, "teaches", "NAME"],
  ];
}

const conceptLines = (name) => [
  ["It is no concept", "", "drop", name],
  ["Rename it, or merge it into another", "", "merge", "NAME", name],
  ["Give it a better definition", name, "means", "SENTENCE"],
  ["It needs another concept", name, "needs", "NAME"],
];

/** @param {number} at The topic's place among the topics. */
function topicLines(at) {
  const [earlier, own, later] = [at - 1, at, at + 1].map((each) => pages[topics[each]?.start]?.id);
  return [
    ["Rename it", own, "topic-name", "NAME"],
    earlier && ["Move it before the topic of another page", own, "topic-precedes", earlier],
    later && ["Move it after the topic of another page", own, "topic-follows", later],
  ];
}

const alternativeLines = (list) => [
  ...list.map(({ id, place }) => [`Choose page ${place + 1}`, "", "prefer", id]),
  ...list
    .slice(1)
    .map(({ id, place }) => [`Page ${place + 1} teaches something else`, "", "different", list[0].id, id]),
];

const planLines = () => [
  ["Plan only the way to a concept or a page", "", "goal", "NAME"],
  ["Keep the most that fits in so many minutes", "", "minutes", "600"],
  ...distinct(pages.filter((page) => page.source && page.alternatives.length).map((page) => page.source)).map(
    (source) => [`Choose from ${source} where several teach the same`, "", "prefer", source],
  ),
];

/**
 * What stands beside each thing that can be corrected. The editor replaces these with its controls.
 * @type {Correcting}
 */
const correcting = {
  page: (page) => correctionLines("the page", () => pageLines(page)),
  use: (use) => correctionLines(`the role of “${use.name}” in “${use.page.title}”`, () => useLines(use)),
  concept: (name) => correctionLines("the concept", () => conceptLines(name)),
  definition: (name) => correctionLines(`the entry for “${name}”`, () => conceptLines(name)),
  need: ({ source, target }) =>
    correctionLines(`that “${target}” needs “${source}”`, () => [["It does not", target, "does-not-need", source]]),
  group: (group) => {
    const at = topics.findIndex(({ start, end }) => start === group.start && end === group.end);
    return at >= 0 && correctionLines("the topic", () => topicLines(at));
  },
  row: () => null,
  alternatives: (list) => correctionLines("the alternatives", () => alternativeLines(list)),
  plan: () => correctionLines("the plan", planLines, "Set a goal, a time or a source"),
};
