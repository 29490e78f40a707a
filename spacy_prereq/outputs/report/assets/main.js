// The views, each built when it is first opened, and the keys.

const VIEWS = {
  course: { title: "Course", build: buildOrder, show: () => [showOrder(), showGraph()] },
  path: { title: "Path", build: buildPath, show: showPath },
  glossary: { title: "Glossary", build: buildGlossary },
  audit: { title: "Audit", count: () => course.findings.length, build: buildAudit },
};

function show() {
  const current = Object.hasOwn(VIEWS, state.get("view")) ? state.get("view") : "course";
  for (const [name, view] of Object.entries(VIEWS)) {
    byId(name).hidden = name !== current;
    view.tab.ariaCurrent = name === current ? "page" : null;
  }
  showDetails();
  const view = VIEWS[current];
  if (!view.built) view.build();
  view.built = true;
  view.show?.();
}

function buildHeader() {
  for (const [name, view] of Object.entries(VIEWS)) {
    const [onclick, count] = [() => go({ ...NOTHING_SELECTED, view: name }), view.count?.()];
    const attributes = { onclick, "data-key": `tab ${name}` };
    view.tab = h("button", attributes, view.title, count > 0 && h("span.count", number(count)));
  }
  const tabs = Object.values(VIEWS).map((view) => view.tab);
  fill(byId("tabs"), tabs);
  const unread = h(
    "button.link",
    { onclick: () => go({ view: "audit" }) },
    `${counted(course.skipped.length, "file")} not read`,
  );
  const totals = [
    counted(pages.length, "page"),
    topics.length > 1 && counted(topics.length, "topic"),
    counted(teachers.size, "term"),
    `${duration(minutesOf(pages))} of reading`,
    course.skipped.length > 0 && unread,
  ];
  fill(byId("totals"), joined(totals, " · "));
}

/** Shows new data, for the editor. The view, the selection, open topics, scrolling and the focus stay as they are. */
function redraw(data) {
  const scrolling = ["html", "main", "#order", "#details", ".pane"].flatMap((selector) => {
    const element = document.querySelector(selector);
    return element ? [{ selector, left: element.scrollLeft, top: element.scrollTop }] : [];
  });
  const opened = new Set([...branches].filter(([, branch]) => branch.open).map(([group]) => group.name));
  const focus = document.activeElement?.getAttribute("data-key");
  load(data);
  searchable = shownSelection = null; // Whatever is kept from the data is forgotten here.
  for (const view of Object.values(VIEWS)) view.built = false;
  buildHeader();
  show();
  for (const [group] of branches) if (opened.has(group.name)) openBranch(group);
  for (const { selector, ...place } of scrolling) document.querySelector(selector)?.scrollTo(place);
  if (focus) document.querySelector(`[data-key="${CSS.escape(focus)}"]`)?.focus({ preventScroll: true });
}

const reveal = ({ page, name }) => (page ? selectPage(page) : select({ concept: name }));
byId("search").append(searchBox("matches", "Search pages and concepts", reveal));

addEventListener("hashchange", () => {
  if (location.hash.slice(1) === state.toString()) return;
  state = new URLSearchParams(location.hash.slice(1));
  show();
});
addEventListener("keydown", (event) => {
  if (event.target.closest("input:not([type=checkbox]), select, dialog")) return;
  if (event.key === "Escape") closeDetails();
  if (event.key === "/") {
    event.preventDefault();
    byId("search").querySelector("input").focus();
  }
});
// By then the editor's script, which follows this one, has added its views and controls.
addEventListener("DOMContentLoaded", () => {
  buildHeader();
  show();
});
