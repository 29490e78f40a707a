// The path to some goals. What each page needs comes ready from Python, and is followed as `route.follow` does.

/**
 * A page that was read stands for its alternatives too, and all that it teaches is known.
 * @type {(stated: string[], read: Page[]) => Learner}
 */
function learnerOf(stated, read) {
  const learnt = new Set(read.flatMap((page) => namesOf(withRole(page.concepts, "outcome"))));
  return {
    learnt,
    known: new Set([...stated.map(conceptNamed).filter(Boolean), ...learnt]),
    read: new Set(read.flatMap((page) => [page, ...alternativesOf(page)])),
  };
}

/**
 * The steps in reading order, each with the concepts that it is read for and the pages that need it.
 * @type {(goals: Goal[], learner: Learner) => Step[]}
 */
function walk(goals, { known, read }) {
  /** @type {Map<Page, Step>} */
  const steps = new Map();
  const knowsAll = (names) => names.length > 0 && names.every((name) => known.has(name));
  const stepAt = (page) => {
    const step = steps.get(page) ?? { page, isGoal: false, concepts: new Set(), users: new Set() };
    steps.set(page, step);
    return step;
  };
  for (const { page, name } of goals) {
    if (read.has(page) || (name && known.has(name))) continue;
    stepAt(page).isGoal = true;
    if (name) stepAt(page).concepts.add(name);
  }
  for (const user of steps.keys()) {
    for (const [place, concepts] of user.needs) {
      const page = pages[place];
      if (read.has(page) || knowsAll(page.subjects) || knowsAll(concepts)) continue;
      for (const name of concepts) if (!known.has(name)) stepAt(page).concepts.add(name);
      stepAt(page).users.add(user);
    }
  }
  return [...steps.values()].sort((a, b) => a.page.place - b.page.place);
}

/** What the pages assume that is neither known nor taught by an earlier one of them. */
function gapsOf(list, known) {
  const [gaps, learnt] = [new Set(), new Set(known)];
  for (const page of list) {
    for (const name of namesOf(withRole(page.concepts, "prerequisite"))) if (!learnt.has(name)) gaps.add(name);
    for (const name of namesOf(withRole(page.concepts, "outcome"))) learnt.add(name);
  }
  return [...gaps];
}
