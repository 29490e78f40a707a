// The side panel: a page, a concept or an edge, each with its evidence.

let opener = null; // where the focus returns to when the panel is closed

function select(changes) {
  const panel = byId("details");
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  go({ ...NOTHING_SELECTED, ...changes });
  panel.focus({ preventScroll: true });
}

function closeDetails() {
  go(NOTHING_SELECTED);
  opener?.focus();
}

const selectPage = (page) => select({ page: page.id, group: page.parent.index || null });
const selectEdge = (from, to) => select({ from: keyOf(from), to: keyOf(to) });
const pageLink = (page) => link({ page: page.id }, page.title, () => selectPage(page));
const conceptLink = (name) => link({ concept: name }, name, () => select({ concept: name }));
const badge = (page) => h("span.badge", { style: hueOf(page) }, page.place + 1);
const stretch = ({ start, end }) =>
  h("span.note", { title: counted(end - start, "page") }, end - start > 1 ? `${start + 1}–${end}` : end);
const timeOf = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^0(0:0?)?/, "");
const lineOf = (page, line) => (!line ? "" : page.unit === "second" ? `at ${timeOf(line)}` : `${page.unit} ${line}`);
const section = (title, count, ...body) => count > 0 && h("section", h("h3", title, h("span.count", count)), body);

function link(address, text, follow) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    follow();
  };
  return h("a.link", { href: `#${new URLSearchParams(address)}`, onclick }, text);
}

/** A sentence, with the first mention of a concept marked. */
function quotation(text, name) {
  const names = [name, ...(aliases.get(name) ?? [])].filter(Boolean).sort((a, b) => b.length - a.length);
  const pattern = names.map((each) => each.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  const found = pattern && new RegExp(`(?<![\\p{L}\\p{N}])(?:${pattern})(?:e?s)?(?![\\p{L}\\p{N}])`, "iu").exec(text);
  if (!found) return h("blockquote", text);
  return h("blockquote", text.slice(0, found.index), h("mark", found[0]), text.slice(found.index + found[0].length));
}

function evidence(use, label, note) {
  const title = `Probability that this page teaches it: ${percent(use.score)}`;
  const place = use.text ? lineOf(use.page, use.line) : "not found on the page";
  const where = h("span.note", { title }, joined([note, place], " · "));
  const quoted = use.text && quotation(use.text, use.name);
  return h(`li.evidence.${use.role}`, h("div.row", label, where), quoted, correcting.use(use));
}

function goalButton(kind, value) {
  const onclick = () => {
    go({ ...NOTHING_SELECTED, view: "path", goal: null, goalPage: null, [kind]: value });
    byId("tabs").querySelector("[aria-current]").focus();
  };
  return h("button.button", { onclick }, "Find a path here");
}

function edgeItem(edge, ...shown) {
  const why = h("button.link.why", { onclick: () => selectEdge(pages[edge.source], pages[edge.target]) }, "why?");
  const reasons = [edge.source > edge.target && "against the order", edge.concepts.slice(0, 3).join(", ")];
  const titles = joined(shown.map(pageLink), " → ");
  return h("li.neighbour", badge(shown[0]), h("div", titles, h("div.note", joined(reasons, " · "))), why);
}

function placement(page) {
  if (page.placedBy !== "content") return `placed by ${page.placedBy}`;
  if (page.anywhere) return "can be read at any point";
  return page.confidence !== null && `${percent(page.confidence)} sure of its place`;
}

function pageDetails(page) {
  const [outcomes, prerequisites, mentions] = ["outcome", "prerequisite", "mention"].map((role) =>
    withRole(page.concepts, role),
  );
  const item = (use) => evidence(use, conceptLink(use.name), !teachers.has(use.name) && "taught nowhere");
  const open = page.link && h("a.button", { href: page.link, target: "_blank", rel: "noopener" }, "Open the page");
  return [
    h("p.kind", joined([`Page ${page.place + 1} of ${number(pages.length)}`, topics[page.topic].name], " · ")),
    h("h2", page.title),
    h("p.note", joined([page.id, duration(page.minutes), placement(page)], " · ")),
    h("p.actions", goalButton("goalPage", page.id), open),
    correcting.page(page),
    section("Teaches", outcomes.length, longList("ul", outcomes, item, 6)),
    section("Assumes", prerequisites.length, longList("ul", prerequisites, item, 4)),
    section(
      "Builds on",
      page.before.length,
      longList("ul", page.before, (e) => edgeItem(e, pages[e.source]), 6),
    ),
    section(
      "Leads to",
      page.after.length,
      longList("ul", page.after, (e) => edgeItem(e, pages[e.target]), 6),
    ),
    section("Mentions", mentions.length, longList("ul", mentions, item, 0)),
  ];
}

function conceptDetails(name) {
  const taught = (teachers.get(name) ?? []).map((place) => useOn(pages[place], name));
  const [assumed, mentioned] = ["prerequisite", "mention"].map((role) => withRole(uses.get(name), role));
  const item = (use) => evidence(use, pageLink(use.page));
  return [
    h("p.kind", "Concept"),
    h("h2", name),
    aliases.get(name)?.length > 0 && h("p.note", `Also called ${aliases.get(name).join(", ")}`),
    taught.length ? h("p.actions", goalButton("goal", name)) : h("p.warning", "No page teaches this."),
    correcting.concept(name),
    section("Taught in", taught.length, longList("ul", taught, item, 4)),
    section("Assumed by", assumed.length, longList("ul", assumed, item, 6)),
    section("Mentioned in", mentioned.length, longList("ul", mentioned, item, 2)),
  ];
}

function edgeDetails(from, to) {
  const between = edges.filter((edge) => holds(from, edge.source) && holds(to, edge.target));
  const heading = [h("p.kind", "Why this comes first"), h("h2", nameOf(from), h("span.arrow", " → "), nameOf(to))];
  if (from.parts || !between.length) {
    const item = (edge) => edgeItem(edge, pages[edge.source], pages[edge.target]);
    return [heading, section("Links between their pages", between.length, longList("ul", between, item, 12))];
  }
  const [edge] = between;
  const verbs = { outcome: "Taught in ", prerequisite: "Assumed by ", mention: "Mentioned in " };
  const item = (use) => use && evidence(use, h("span", verbs[use.role], pageLink(use.page)));
  const reason = (name) =>
    h("li.reason", h("h3", conceptLink(name)), h("ul", item(useOn(from, name)), item(useOn(to, name))));
  return [
    heading,
    h("p.note", `Strength ${number(Number(edge.weight.toPrecision(2)))}`),
    from.place > to.place && h("p.warning", "The reading order goes against this link."),
    edge.concepts.length ? longList("ul", edge.concepts, reason, 6) : h("p", "No single concept accounts for it."),
  ];
}

/** Counted over the edges, as common words are assumed everywhere and yet tie no pages together. */
function mostReliedOn(names, most) {
  const counts = new Map([...names].map((name) => [name, 0]));
  for (const name of edges.flatMap((edge) => edge.concepts.slice(0, 3))) {
    if (counts.has(name)) counts.set(name, counts.get(name) + 1);
  }
  const core = [...counts]
    .filter(([, count]) => count)
    .sort((a, b) => b[1] - a[1])
    .slice(0, most);
  const item = ([name, count]) => h("li.row", conceptLink(name), h("span.note", counted(count, "link")));
  return section("Most relied on", core.length, h("ul", core.map(item)));
}

function introduction() {
  const group = openedGroup();
  if (group?.parent) return groupDetails(group);
  return [
    h("p.kind", "Start here"),
    pages.length ? h("h2", pageLink(pages[0])) : h("h2", "This course has no pages"),
    h("p.note", "Select a page to see what it teaches and assumes, or an arrow to see why it is there."),
    mostReliedOn(teachers.keys(), 10),
  ];
}

function groupDetails(group) {
  const inside = pages.slice(group.start, group.end);
  const taught = new Set(inside.flatMap((page) => withRole(page.concepts, "outcome").map((use) => use.name)));
  const outer = (side, end) =>
    inside.flatMap((page) => page[side].filter((edge) => !holds(group, edge[end]))).sort((a, b) => b.weight - a.weight);
  const [before, after] = [outer("before", "source"), outer("after", "target")];
  const item = (edge) => edgeItem(edge, pages[edge.source], pages[edge.target]);
  return [
    h("p.kind", `${counted(inside.length, "page")} · ${duration(minutesOf(inside))}`),
    h("h2", group.name),
    correcting.group(group),
    mostReliedOn(taught, 6),
    section("Builds on", before.length, longList("ul", before, item, 5)),
    section("Leads to", after.length, longList("ul", after, item, 5)),
  ];
}

let shownSelection = null;

function showDetails() {
  const selection = JSON.stringify(["group", ...Object.keys(NOTHING_SELECTED)].map((name) => state.get(name)));
  if (selection === shownSelection) return;
  shownSelection = selection;
  const [page, from, to] = [pageOf(state.get("page")), partOf(state.get("from")), partOf(state.get("to"))];
  const body =
    (page && pageDetails(page)) ||
    (from && to && edgeDetails(from, to)) ||
    (uses.has(state.get("concept")) && conceptDetails(state.get("concept")));
  const close = h("button.close", { onclick: closeDetails, "aria-label": "Close the details" }, "×");
  const panel = byId("details");
  fill(panel, body ? [close, body] : introduction());
  panel.classList.toggle("open", Boolean(body));
  panel.scrollTop = 0;
}
