// A page's details: what to read first, and then what it teaches and assumes.

const NAMED_CONCEPTS = 3; // beside a link between pages

function whyButton(from, to) {
  const name = `why “${nameOf(from)}” comes before “${nameOf(to)}”`;
  return h("button.link.why", { onclick: () => selectEdge(from, to), "aria-label": name }, "why?");
}

/** The page at one `end` of an edge, with the concepts that the edge carries. */
function edgeEndItem(edge, end) {
  const concepts = edge.concepts.slice(0, NAMED_CONCEPTS).join(", ");
  return pageItem(pages[edge[end]], concepts, whyButton(pages[edge.source], pages[edge.target]));
}

/** @param {Page} page The pages that a path to it takes, and its other edges. */
function neighbours(page) {
  const needed = page.needs.map(([source, concepts]) => ({ source, target: page.place, concepts }));
  const isNeeded = ({ source }) => needed.some((need) => need.source === source);
  const [from, to] = [(edge) => edgeEndItem(edge, "source"), (edge) => edgeEndItem(edge, "target")];
  const ahead = page.before.filter((edge) => edge.source > page.place);
  const weaker = page.before.filter((edge) => edge.source < page.place && !isNeeded(edge));
  const later = page.after.filter((edge) => edge.target > page.place);
  const earlier = page.after.filter((edge) => edge.target < page.place);
  return {
    first: listing("Read first", needed, from, 4) || h("section", h("h3", "Read first"), h("p", "No other page.")),
    rest: [
      listing("Refers ahead to", ahead, from, 3, "These come later, and teach something that this page uses."),
      listing("Leads to", later, to, 4),
      listing("Also draws on", weaker, from, 2),
      listing("Earlier pages that refer to it", earlier, to, 2),
    ],
  };
}

/** @param {Page} page */
function alternativesSection(page) {
  const others = alternativesOf(page);
  const item = (other) => pageItem(other, joined([other.source || other.id, readingTime([other])], " · "));
  const chosen = page.standIn === null ? "" : ` The course takes page ${page.standIn + 1}.`;
  return section(
    "Teaches the same as",
    others.length,
    h("p.note", `A learner needs only one of them.${chosen}`),
    longList("ul", others, item, 3),
    others.length > 0 && correcting.alternatives([page, ...others]),
  );
}

/** @param {Page} page */
function pageDetails(page) {
  const item = (use) => {
    const note = use.role === "prerequisite" && !teachers.has(use.name) && "taught nowhere";
    return evidence(use, conceptLink(use.name), note || (use.main && use.defined && "defined"));
  };
  const inPassing = withRole(page.concepts, "outcome").filter((use) => !use.main);
  const open = page.link && h("a.button", { href: page.link, target: "_blank", rel: "noopener" }, "Open the page");
  const { first, rest } = neighbours(page);
  return [
    h("p.kind", joined([`Page ${page.place + 1} of ${number(pages.length)}`, topics[page.topic].name], " · ")),
    h("h2", page.title),
    h("p.note", joined([page.id, readingTime([page])], " · "), kindTag(page)),
    h("p.actions", !page.leftOut && goalButton("goalPage", page.id), open),
    correcting.page(page),
    first,
    alternativesSection(page),
    listing("Teaches", mainOutcomes(page), item, 5),
    listing("Also defines", inPassing, item, 2),
    listing("Assumes", withRole(page.concepts, "prerequisite"), item, 4),
    rest,
    listing("Mentions", withRole(page.concepts, "mention"), item, 0),
    h("section", h("h3", "Why it stands here"), h("p", placement(page))),
  ];
}
