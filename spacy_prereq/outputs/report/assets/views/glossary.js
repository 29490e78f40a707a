// Every concept that some page defines, with its defining sentence.

/** @param {[string, Quote]} entry */
function glossaryItem([name, definition]) {
  const users = withRole(usesOf(name), "prerequisite").length;
  const others = aliasesOf(name).length > 0 && h("div.note", aliasesOf(name).join(", "));
  const source = whereQuoted(definition, users > 0 && `assumed by ${counted(users, "page")}`);
  const body = h("div", quotation(definition.text, name), source, correcting.definition(name));
  return h("li.term", h("div", h("h3", conceptLink(name)), others), body);
}

function buildGlossary() {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const entries = [...glossary].sort((a, b) => compare(a[0], b[0]));
  const texts = entries.map(([name, { text }]) => folded([name, ...aliasesOf(name), text].join(" ")));
  const body = h("div");
  const list = (typed) => {
    const [query, meant] = [folded(typed).trim(), typed && conceptNamed(typed)];
    const found = distinct([
      ...entries.filter(([name]) => name === meant),
      ...entries.filter(([name]) => folded(name).includes(query)),
      ...entries.filter((_, at) => texts[at].includes(query)),
    ]);
    fill(body, found.length ? longList("ul", found, glossaryItem, 100) : h("p.note", "No terms were found."));
  };
  const label = "Filter the terms and definitions";
  const filter = h("input", { type: "search", placeholder: label, "aria-label": label, "data-key": "filter" });
  filter.oninput = () => list(filter.value);
  fill(byId("glossary"), h("h2", counted(entries.length, "defined term")), h("div.finder", filter), body);
  list("");
}
