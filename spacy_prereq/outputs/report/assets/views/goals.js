// Choosing goals, and taking them away.

const SUGGESTED_GOALS = 6;

/** What the address asks for, each with the goals that it means. */
function chosenGoals() {
  const ofPage = (id) => (pageOf(id) ? pageGoal(pageOf(id)) : []);
  const chosen = (kind, resolve) => state.getAll(kind).map((value) => ({ kind, value, goals: resolve(value) }));
  return [...chosen("goal", goalsOf), ...chosen("goalPage", ofPage)].filter(({ goals }) => goals.length);
}

const withGoal = (kind, value) => ({ [kind]: distinct([...state.getAll(kind), value]) });

function goalButton(kind, value) {
  const onclick = () => {
    openView("path", { ...NOTHING_SELECTED, ...withGoal(kind, value) });
    focusByKey(`${kind} ${value}`);
  };
  return h("button.button", { onclick }, "Find a path here");
}

function goalFinder() {
  const choose = ({ page, name, phrase }) =>
    go(page ? withGoal("goalPage", page.id) : withGoal("goal", name ?? phrase));
  const isReachable = (found) => (found.page ? !found.page.leftOut : usableTeacher(found.name));
  const find = (typed) => present([goalsOf(typed).length > 1 && { phrase: typed }, search(typed).filter(isReachable)]);
  return searchBox("goals", "Add a concept, a page or a few words", choose, find);
}

/** The focus passes to the goal that takes its place, or to the box if it was the last. */
function goalChip({ kind, value, goals }, at) {
  const text = inWords(goals.map(({ name, page }) => name ?? page.title));
  const onclick = () => {
    toggle(kind, value);
    const left = allOf(".chip.goal");
    (left[at] ?? left.at(-1) ?? allOf("#path [role=combobox]")[0]).focus({ preventScroll: true });
  };
  return h("button.chip.goal", { onclick, "aria-label": `Remove ${text}`, "data-key": `${kind} ${value}` }, text, " ×");
}

/** What the pages at the ends of the longest chains teach. */
function suggestedGoals() {
  const depths = [];
  for (const page of pages) depths.push(Math.max(0, ...page.needs.map(([place]) => depths[place] + 1)));
  const lessons = course.plan.steps.map((place) => pages[place]).sort((a, b) => depths[b.place] - depths[a.place]);
  const names = distinct(lessons.flatMap((page) => namesOf(mainOutcomes(page)).slice(0, 1))).slice(0, SUGGESTED_GOALS);
  const chip = (name) => h("button.chip", { onclick: () => go({ goal: name }), "data-key": `goal ${name}` }, name);
  return names.length > 0 && h("p.chips", h("span.note", "Try"), names.map(chip));
}
