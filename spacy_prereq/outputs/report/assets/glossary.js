// Every concept that some page defines, with its defining sentence.

function glossaryItem(name) {
  const use = definitionOf(name);
  const users = withRole(uses.get(name), "prerequisite").length;
  const others = aliases.get(name)?.length > 0 && h("div.note", aliases.get(name).join(", "));
  const source = [pageLink(use.page), lineOf(use.page, use.line), users > 0 && `assumed by ${counted(users, "page")}`];
  const definition = h("div", quotation(use.text, name), h("p.note", joined(source, " · ")));
  return h("li.term", h("div", h("h3", conceptLink(name)), others), definition);
}

function buildGlossary() {
  const names = [...glossary.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  const texts = names.map((name) => folded([name, ...(aliases.get(name) ?? []), definitionOf(name).text].join(" ")));
  const body = h("div");
  const list = (typed) => {
    const query = folded(typed).trim();
    const named = names.filter((name) => folded(name).includes(query));
    const found = [...new Set([...named, ...names.filter((_, at) => texts[at].includes(query))])];
    fill(body, found.length ? longList("ul", found, glossaryItem, 100) : h("p.note", "No terms were found."));
  };
  const label = "Filter the terms and definitions";
  const filter = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    oninput: () => list(filter.value),
  });
  fill(byId("glossary"), h("h2", counted(names.length, "term")), h("div.finder", filter), body);
  list("");
}
