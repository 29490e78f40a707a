// Why one page, or one group of pages, comes before another.

/** @param {Edge} edge */
function edgeItem(edge) {
  const [from, to] = [pages[edge.source], pages[edge.target]];
  const reasons = [edge.source > edge.target && "against the order", edge.concepts.slice(0, NAMED_CONCEPTS).join(", ")];
  const body = h("div", pageLink(from), " → ", pageLink(to), h("div.note", joined(reasons, " · ")));
  return h("li.neighbour", badge(from), body, whyButton(from, to));
}

function edgeDetails(from, to) {
  const between = edges.filter((edge) => holds(from, edge.source) && holds(to, edge.target));
  const heading = [h("p.kind", "Why this comes first"), h("h2", nameOf(from), h("span.arrow", " → "), nameOf(to))];
  if (from.parts || to.parts) return [heading, listing("Links between their pages", between, edgeItem, 12)];
  // A page may be needed for a concept that it teaches, though no edge was drawn for that.
  const needed = to.needs.find(([place]) => place === from.place)?.[1] ?? [];
  const concepts = distinct([...needed, ...between.flatMap((edge) => edge.concepts)]);
  const reason = (name) =>
    h("li.reason", h("h3", conceptLink(name)), h("ul", [useOn(from, name), useOn(to, name)].map(labelledEvidence)));
  return [
    heading,
    between.map((edge) => h("p.note", strength(edge))),
    from.place > to.place && h("p.warning", "The reading order goes against this link."),
    concepts.length ? longList("ul", concepts, reason, 6) : h("p", "No single concept accounts for it."),
  ];
}
