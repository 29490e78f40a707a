// The views, each built when it is first opened, and the keys.

/** @type {Record<string, View>} */
const VIEWS = {
  course: { title: "Course", build: buildOrder, show: showCourse },
  plan: { title: "Plan", build: buildPlan },
  path: { title: "Path", build: buildPath, show: showPath },
  concepts: { title: "Concepts", show: showConcepts },
  glossary: { title: "Glossary", build: buildGlossary },
  coverage: { title: "Coverage", build: buildCoverage },
  audit: { title: "Audit", count: () => course.findings.length, build: buildAudit },
};

let shownView = "";

function show() {
  const asked = state.get("view") ?? "";
  const current = Object.hasOwn(VIEWS, asked) ? asked : "course";
  for (const [name, { tab }] of Object.entries(VIEWS)) {
    byId(name).hidden = name !== current;
    if (tab) tab.ariaCurrent = name === current ? "page" : null;
  }
  if (current !== shownView) byId("view").scrollTo(0, 0);
  shownView = current;
  showDetails();
  const view = VIEWS[current];
  if (!view.built) view.build?.();
  view.built = true;
  view.show?.();
}

/** From a button in the details, which stay open only where they cover nothing. */
function openView(view, changes = {}) {
  go({ ...(isWide() ? {} : NOTHING_SELECTED), view, ...changes });
  byId("view").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function buildHeader() {
  for (const [name, view] of Object.entries(VIEWS)) {
    const [onclick, count] = [() => go({ ...NOTHING_SELECTED, view: name }), view.count?.() ?? 0];
    const attributes = { onclick, "data-key": `tab ${name}` };
    view.tab = h("button", attributes, view.title, count > 0 && h("span.count", number(count)));
  }
  const tabs = Object.values(VIEWS).map((view) => view.tab);
  fill(byId("tabs"), tabs);
  const unread = `${counted(course.skipped.length, "file")} not read`;
  const totals = [
    counted(pages.length, "page"),
    topics.length > 1 && counted(topics.length, "topic"),
    counted(teachers.size, "concept"),
    `${readingTime(pages)} to read`,
    course.skipped.length > 0 && link({ view: "audit" }, unread, () => go({ view: "audit" })),
  ];
  fill(byId("totals"), joined(totals, " · "));
}

/** They are buttons, since a link to an element would replace the state in the address. */
function buildSkipLinks() {
  const skip = (text, onclick) => h("button.skip", { onclick }, text);
  const toGraph = () => {
    go({ view: "course", side: "graph" });
    allOf("#graph .box")[0]?.focus();
  };
  fill(
    byId("skips"),
    skip("Skip to the content", () => byId("view").focus()),
    skip("Skip to the graph", toGraph),
    skip("Skip to the details", () => byId("details").focus()),
  );
}

/** Shows new data, for the editor. The view, the selection, open topics, scrolling and the focus stay as they are. */
function redraw(data) {
  const scrolling = ["html", "main", "#order", "#details", ".pane"].flatMap((selector) =>
    allOf(selector).map((element) => ({ selector, left: element.scrollLeft, top: element.scrollTop })),
  );
  const opened = new Set([...branches].filter(([, branch]) => branch.open).map(([group]) => group.name));
  const focus = focusedKey();
  load(data);
  shownSelection = "";
  for (const view of Object.values(VIEWS)) view.built = false;
  buildHeader();
  show();
  for (const [group] of branches) if (opened.has(group.name)) openBranch(group);
  for (const { selector, ...place } of scrolling) document.querySelector(selector)?.scrollTo(place);
  focusByKey(focus);
}

const reveal = ({ page, name }) => (page ? selectPage(page) : select({ concept: name }));
byId("search").append(searchBox("matches", "Search pages and concepts", reveal));

addEventListener("keydown", (event) => {
  if (document.activeElement?.closest("input:not([type=checkbox]), textarea, select, dialog")) return;
  if (event.key === "Escape") closeDetails();
  if (event.key === "/") {
    event.preventDefault();
    focusByKey("matches");
  }
});
// By then the editor's script, which follows this one, has added its views and controls.
addEventListener("DOMContentLoaded", () => {
  recall();
  buildSkipLinks();
  buildHeader();
  show();
});
