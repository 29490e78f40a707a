// A concept's details: where it is taught and used, and which concepts it needs.

/** @param {ConceptEdge} edge `end` is the one to name. */
function conceptEdgeItem(edge, end) {
  const quoted = edge.text
    ? [quotation(edge.text, edge.source), edge.page && whereQuoted(edge)]
    : h("p.note", "No sentence shows it.");
  return h("li.evidence", h("div.row", conceptLink(edge[end])), quoted, correcting.need(edge));
}

function conceptDetails(name) {
  const taught = teachersOf(name).map((page) => useOn(page, name));
  const item = (use) => evidence(use, pageLink(use.page), use.role === "outcome" && !use.main && "in passing");
  const [needs, neededBy] = [conceptMap().needs.get(name) ?? [], conceptMap().neededBy.get(name) ?? []];
  const onclick = () => openView("concepts", { around: name });
  const mapButton = needs.length + neededBy.length > 0 && h("button.button", { onclick }, "Show on the map");
  return [
    h("p.kind", "Concept"),
    h("h2", name),
    aliasesOf(name).length > 0 && h("p.note", `Also called ${aliasesOf(name).join(", ")}`),
    !taught.length && h("p.warning", "No page teaches this."),
    h("p.actions", goalsOf(name).length > 0 && goalButton("goal", name), mapButton),
    correcting.concept(name),
    listing("Taught in", taught, item, 2),
    listing("Needs", needs, (edge) => conceptEdgeItem(edge, "source"), 4),
    listing("Needed for", neededBy, (edge) => conceptEdgeItem(edge, "target"), 3),
    listing("Assumed by", withRole(usesOf(name), "prerequisite"), item, 4),
    listing("Mentioned in", withRole(usesOf(name), "mention"), item, 2),
  ];
}
