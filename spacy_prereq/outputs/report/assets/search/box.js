// A box that finds concepts and pages as one types. The header and the path's goal each have one.

const MOST_RESULTS = 12;

/** @param {Found} found */
function resultBody({ page, name = "", heading, phrase }) {
  if (phrase) return [h("span.title", phrase), h("span.note", counted(goalsOf(phrase).length, "goal"))];
  if (!page) return [h("span.title", name), h("span.note", teachers.has(name) ? "concept" : "not taught")];
  return [
    h("span.title", page.title, heading && h("span.note", ` › ${heading}`)),
    h("span.note", `page ${page.place + 1}`),
  ];
}

/** @param {(typed: string) => Found[]} find */
function searchBox(id, label, choose, find = search) {
  /** @type {Found[]} */
  let results = [];
  let active = 0;
  const list = h("ul.results", { id, role: "listbox", "aria-label": "Matches", hidden: "" });
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": false,
    "data-key": id,
  });

  function option(result, at) {
    const attributes = {
      id: `${id}-${at}`,
      role: "option",
      "aria-selected": at === active,
      onclick: () => pick(result),
    };
    return h("li.row", attributes, resultBody(result));
  }

  function update(open) {
    fill(list, results.length ? results.map(option) : h("li.note", { role: "option" }, "Nothing matches."));
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    if (open && results.length) input.setAttribute("aria-activedescendant", `${id}-${active}`);
    else input.removeAttribute("aria-activedescendant");
  }

  function pick(result) {
    [input.value, results] = ["", []];
    update(false);
    choose(result);
  }

  input.oninput = input.onfocus = () => {
    [results, active] = [find(input.value).slice(0, MOST_RESULTS), 0];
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
