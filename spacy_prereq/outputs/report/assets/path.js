// A path to a goal. What each page needs comes ready from Python.

/** The steps in reading order, each with the concepts that it is read for and the pages that need it. */
function walk(goals, known, read) {
  const steps = new Map();
  const knowsAll = (names) => names.length > 0 && names.every((name) => known.has(name));
  const stepAt = (place) => {
    if (!steps.has(place)) steps.set(place, { page: pages[place], goal: false, concepts: new Set(), users: new Set() });
    return steps.get(place);
  };
  for (const goal of goals.filter(({ place, name }) => !read.has(place) && !known.has(name))) {
    stepAt(goal.place).goal = true;
    if (goal.name) stepAt(goal.place).concepts.add(goal.name);
    const reached = new Set([goal.place]);
    for (const user of reached) {
      for (const [place, concepts] of pages[user].needs) {
        const lacking = concepts.filter((name) => !known.has(name));
        const done = read.has(place) || knowsAll(pages[place].subjects) || knowsAll(concepts);
        if (done) continue;
        for (const name of lacking) stepAt(place).concepts.add(name);
        stepAt(place).users.add(pages[user]);
        reached.add(place);
      }
    }
  }
  return [...steps.values()].sort((a, b) => a.page.place - b.page.place);
}

/** What the steps assume that is neither known nor taught by an earlier one. */
function gapsOf(steps, known) {
  const [gaps, learnt] = [new Set(), new Set(known)];
  for (const { page } of steps) {
    for (const { name } of withRole(page.concepts, "prerequisite")) if (!learnt.has(name)) gaps.add(name);
    for (const { name } of withRole(page.concepts, "outcome")) learnt.add(name);
  }
  return [...gaps];
}

function tick(kind, value, text = value, implied = false) {
  const checked = implied || state.getAll(kind).includes(value) ? "" : null;
  const attributes = { type: "checkbox", checked, disabled: implied ? "" : null, "data-key": `${kind} ${value}` };
  return h("label.tick", h("input", { ...attributes, onchange: () => toggle(kind, value) }), text);
}

function stepItem({ page, goal, concepts, users }, _, steps) {
  const others = [...new Set([...concepts].flatMap((name) => teachers.get(name) ?? []))].filter(
    (at) => steps.every((step) => step.page.place !== at),
  );
  const isTaught = (name) => teachers.get(name)?.includes(page.place);
  const saying = (verb, names) => names.length > 0 && [verb, joined(names.map(conceptLink)), "."];
  const reasons = [
    goal && "Your goal.",
    saying("Teaches ", [...concepts].filter(isTaught)),
    saying("Covers ", [...concepts].filter((name) => !isTaught(name))),
    users.size > 0 && [
      concepts.size ? "Needed for " : "Background for ",
      joined([...users].slice(0, 3).map(pageLink)),
      ".",
    ],
  ];
  return h(
    "li.step",
    { "data-page": page.id },
    badge(page),
    h(
      "div",
      h("h3", pageLink(page), h("span.note", duration(page.minutes))),
      h(
        "p",
        joined(
          reasons.map((reason) => reason && h("span", reason)),
          " ",
        ),
      ),
      others.length > 0 && h("p.note", "Also taught in ", joined(others.slice(0, 3).map((at) => pageLink(pages[at])))),
    ),
    tick("read", page.id, "Read"),
  );
}

function chosenGoals() {
  const concepts = state.getAll("goal").filter((name) => teachers.has(name));
  return [
    ...concepts.map((name) => ({ kind: "goal", value: name, name, place: teachers.get(name)[0] })),
    ...state
      .getAll("goalPage")
      .filter(pageOf)
      .map((id) => ({ kind: "goalPage", value: id, place: placeOf.get(id) })),
  ];
}

function suggestedGoals() {
  const deepest = pages.filter((page) => withRole(page.concepts, "outcome").length);
  const depths = [];
  for (const page of pages) depths.push(Math.max(0, ...page.needs.map(([place]) => depths[place] + 1)));
  deepest.sort((a, b) => depths[b.place] - depths[a.place]);
  const names = new Set(deepest.slice(0, 6).map((page) => withRole(page.concepts, "outcome")[0].name));
  const chip = (name) => h("button.chip", { onclick: () => go({ goal: name }) }, name);
  return names.size > 0 && h("p.chips", h("span.note", "Try"), [...names].map(chip));
}

function buildPath() {
  const choose = ({ page, name }) => {
    const [kind, value] = page ? ["goalPage", page.id] : ["goal", name];
    if (!state.getAll(kind).includes(value)) toggle(kind, value);
  };
  const finder = searchBox("goals", "Add a concept or a page", choose, ({ page, name }) => page || teachers.has(name));
  fill(byId("path"), h("h2", "What do you want to learn?"), finder, h("div", { id: "route" }));
}

function showPath() {
  const goals = chosenGoals();
  if (!goals.length) return fill(byId("route"), suggestedGoals());
  const read = state.getAll("read").map(pageOf).filter(Boolean);
  const learnt = new Set(read.flatMap((page) => withRole(page.concepts, "outcome").map((use) => use.name)));
  const known = new Set([...state.getAll("known"), ...learnt]);
  const steps = walk(goals, known, new Set(read.flatMap((page) => [page.place, ...page.alternatives])));
  const gaps = gapsOf(steps, known);
  // The ticks are those of the whole path, so that none vanishes as it is ticked.
  const whole = walk(goals, new Set(), new Set());
  const offered = new Set([
    ...whole.flatMap((step) => [...step.page.gaps, ...step.concepts]),
    ...state.getAll("known"),
  ]);
  const chip = ({ kind, value, name, place }) => {
    const text = name ?? pages[place].title;
    return h("button.chip.goal", { onclick: () => toggle(kind, value), "aria-label": `Remove ${text}` }, text, " ×");
  };
  const total = `${counted(steps.length, "page")}, about ${duration(minutesOf(steps.map((step) => step.page)))}`;
  fill(
    byId("route"),
    h("p.chips", goals.map(chip)),
    offered.size > 0 &&
      h(
        "fieldset",
        h("legend.kind", "Tick what you already know"),
        [...offered].map((name) => tick("known", name, name, learnt.has(name))),
      ),
    h("h2", steps.length ? total : "Nothing is left to read."),
    gaps.length > 0 &&
      h("p.warning.gaps", "Assumed on the way, but taught by no earlier step: ", joined(gaps.map(conceptLink))),
    h("ol.steps", steps.map(stepItem)),
    read.length > 0 &&
      h(
        "fieldset",
        h("legend.kind", "Already read"),
        read.map((page) => tick("read", page.id, page.title)),
      ),
  );
}
