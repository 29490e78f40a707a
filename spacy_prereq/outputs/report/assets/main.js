// The views, each built when it is first opened, and the keys.

const VIEWS = {
  course: { title: "Course", build: buildOrder, show: () => [showOrder(), showGraph()] },
  path: { title: "Path", build: buildPath, show: showPath },
  glossary: { title: "Glossary", build: buildGlossary },
  audit: { title: "Audit", count: course.findings.length, build: buildAudit },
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

for (const [name, view] of Object.entries(VIEWS)) {
  const onclick = () => go({ ...NOTHING_SELECTED, view: name });
  view.tab = h("button", { onclick }, view.title, view.count > 0 && h("span.count", number(view.count)));
  byId("tabs").append(view.tab);
}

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

const reveal = ({ page, name }) => (page ? selectPage(page) : select({ concept: name }));
byId("search").append(searchBox("matches", "Search pages and concepts", reveal));

addEventListener("hashchange", () => {
  if (location.hash.slice(1) === state.toString()) return;
  state = new URLSearchParams(location.hash.slice(1));
  show();
});
addEventListener("keydown", (event) => {
  if (event.target.matches("input[type=search]")) return;
  if (event.key === "Escape") closeDetails();
  if (event.key === "/") {
    event.preventDefault();
    byId("search").querySelector("input").focus();
  }
});
show();
