// A box that finds concepts and pages as one types. The header and the path's goal each have one.

const MOST_RESULTS = 12;
let searchable = null;

function search(typed) {
  searchable ??= [
    ...[...uses.keys()].map((name) => ({ name, keys: [name, ...(aliases.get(name) ?? [])].map(folded) })),
    ...pages.map((page) => ({ page, keys: [page.title, page.id].map(folded) })),
  ];
  const query = folded(typed).trim();
  const words = query.split(/\s+/);
  const closeness = (key) =>
    key === query ? 4 : key.startsWith(query) ? 2 : Number(words.every((word) => key.includes(word)));
  const found = [];
  for (const entry of query ? searchable : []) {
    const score = Math.max(...entry.keys.map(closeness));
    if (score) found.push({ ...entry, score: score + (entry.page || teachers.has(entry.name) ? 1.5 : 0) });
  }
  return found.sort((a, b) => b.score - a.score || a.keys[0].length - b.keys[0].length);
}

function searchBox(id, label, choose, accepts = () => true) {
  let [results, active] = [[], 0];
  const list = h("ul.results", { id, role: "listbox", "aria-label": "Matches", hidden: "" });
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": false,
  });

  function option(result, at) {
    const kind = result.page ? `page ${result.page.place + 1}` : teachers.has(result.name) ? "concept" : "not taught";
    const attributes = {
      id: `${id}-${at}`,
      role: "option",
      "aria-selected": at === active,
      onclick: () => pick(result),
    };
    return h("li.row", attributes, h("span.title", result.page?.title ?? result.name), h("span.note", kind));
  }

  function update(open) {
    fill(list, results.length ? results.map(option) : h("li.note", { role: "option" }, "Nothing matches."));
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    input.setAttribute("aria-activedescendant", open && results.length ? `${id}-${active}` : "");
  }

  function pick(result) {
    [input.value, results] = ["", []];
    update(false);
    choose(result);
  }

  input.oninput = input.onfocus = () => {
    [results, active] = [search(input.value).filter(accepts).slice(0, MOST_RESULTS), 0];
    update(input.value.trim() !== "");
  };
  input.onblur = () => update(false);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!results.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return pick(results[active]);
    active = (active + step + results.length) % results.length;
    update(true);
  };
  list.onmousedown = (event) => event.preventDefault(); // or the box would lose the focus before the click lands
  return h("div.finder", input, list);
}
