// The material against a syllabus: which of its terms are taught, only used or absent, and what else is taught.

let syllabus = ""; // as it was typed, kept while the view is built anew

/** The best sentence for a concept, as `coverage._entry` chooses it. */
function bestUse(name) {
  const found = [...teachersOf(name).map((page) => useOn(page, name)), ...usesOf(name)];
  return found.find((use) => use && !use.page.leftOut);
}

/** The first title, heading or quoted sentence of these pages that has the whole term. */
function quoteOf(term, list) {
  const spaced = (text) => ` ${piecesOf(text).map(stemOf).join(" ")} `;
  const wanted = spaced(typedLemmas(term).join(" "));
  for (const page of list) {
    const text = [page.title, ...page.headings, ...page.sentences].find((each) => spaced(each).includes(wanted));
    if (text) return { page, text };
  }
}

/** As `coverage._by_words` has it, for a course whose pages cannot be read again. */
function lookUpTerm(term) {
  const use = bestUse(conceptNamed(term));
  if (use) return { term, status: use.role === "outcome" ? "taught" : "used", use };
  const counts = piecesOf(term)
    .filter((word) => word.length > 2 && !/^\d+$/.test(word) && !vocabulary().functionWords.has(word))
    .map((word) => wordCounts(word));
  const mayHave = (page) => !page.wordIndex || counts.every((each) => each[page.place]);
  const having = pages.filter((page) => !page.leftOut && mayHave(page));
  const isWord = counts.length === 1 && piecesOf(term).length === 1;
  const quote = quoteOf(term, having) ?? (isWord && having[0]?.wordIndex && { page: having[0] });
  return { term, status: quote ? "used" : having.length ? "unsure" : "absent", quote };
}

/** Kept, since the whole list is gone through at each key. */
const termEntries = perCourse(() => new Map());

function termEntry(term) {
  if (!termEntries().has(term)) termEntries().set(term, lookUpTerm(term));
  return termEntries().get(term);
}

function entryItem({ term, status, use, quote }) {
  const shown = use ?? quote;
  const body = shown && [shown.text && quotation(shown.text, use?.name ?? term), whereQuoted(shown)];
  return h(`li.term.${status}`, h("h4", use ? conceptLinkAs(use.name, term) : term), h("div", body));
}

const conceptEntry = (status) => (name) => ({ term: name, status, use: bestUse(name) });

function againstSyllabus(terms) {
  const entries = terms.map(termEntry);
  const having = (status) => entries.filter((entry) => entry.status === status);
  const listed = new Set(entries.map(({ use }) => use?.name));
  const main = distinct(pages.filter((page) => !page.leftOut).flatMap((page) => namesOf(mainOutcomes(page))));
  const unlisted = main.filter((name) => !listed.has(name)).map(conceptEntry("unlisted"));
  const caveat = [
    "The report holds each page's words, but not all its phrases. To search the whole text, run ",
    command("coverage SOURCE --concepts FILE"),
    ".",
  ];
  return [
    h("h2.total", { role: "status" }, `${having("taught").length} of ${counted(terms.length, "term")} taught`),
    listing("Not found", having("absent"), entryItem, 30),
    listing("Perhaps used", having("unsure"), entryItem, 30, caveat),
    listing("Used, but not taught", having("used"), entryItem, 30),
    listing("Taught", having("taught"), entryItem, 30),
    listing("Taught, but not in your list", unlisted, entryItem, 5),
  ];
}

/** With no syllabus, the material is held against what it assumes itself. */
function untaughtNeeds() {
  const needs = [...uses].filter(([name]) => !teachers.has(name)).map(([, list]) => withRole(list, "prerequisite"));
  const entries = needs
    .filter((list) => list.length)
    .sort((a, b) => b.length - a.length)
    .map(([use]) => ({ term: use.name, status: "used", use }));
  const note = "A learner must bring these. Those that most pages assume come first.";
  return listing("Assumed, but taught by no page", entries, entryItem, 20, note);
}

function buildCoverage() {
  const results = h("div");
  const input = h("textarea", { rows: 5, "data-key": "syllabus" }, syllabus);
  const update = () => {
    syllabus = input.value;
    const lines = syllabus.split("\n").map((line) => line.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, "").trim());
    const terms = distinct(lines.filter((line) => piecesOf(line).length));
    fill(results, terms.length ? againstSyllabus(terms) : untaughtNeeds());
  };
  input.oninput = update;
  const field = h("label.syllabus", h("span.note", "Paste or type its terms, one a line"), input);
  fill(byId("coverage"), h("h2", "Does this cover your syllabus?"), field, results);
  update();
}
