// Choosing goals, and taking them away.

const SUGGESTED_GOALS = 6;

/** @returns {(Goal & { kind: string, value: string })[]} */
function chosenGoals() {
  const ofPage = (id) => pageOf(id) && !pageOf(id).leftOut && { page: pageOf(id) };
  const chosen = (kind, resolve) => state.getAll(kind).map((value) => ({ kind, value, ...resolve(value) }));
  return [...chosen("goal", goalOf), ...chosen("goalPage", ofPage)].filter(({ page }) => page);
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
  const choose = ({ page, name }) => go(page ? withGoal("goalPage", page.id) : withGoal("goal", name));
  return searchBox("goals", "Add a concept or a page", choose, ({ page, name }) =>
    page ? !page.leftOut : goalOf(name),
  );
}

/** The focus passes to the goal that takes its place, or to the box if it was the last. */
function goalChip(goal, at) {
  const [{ kind, value }, text] = [goal, goal.name ?? goal.page.title];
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
