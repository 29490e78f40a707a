// Which pages a goal means, as `paths/goals.py` has it: a page, a concept, a heading or a few words.

/** @type {(page: Page) => Goal[]} */
const pageGoal = (page) => (page.leftOut ? [] : [{ page }]);
const usableTeacher = (name) => teachersOf(name).find((page) => !page.leftOut);

/**
 * None where the command would refuse the goal.
 * @returns {Goal[]}
 */
function goalsOf(typed) {
  const [byPath, name] = [pageAtPath(typed), conceptNamed(typed) ?? ""];
  if (byPath) return pageGoal(byPath);
  const teacher = usableTeacher(name);
  if (teacher && useOn(teacher, name)?.main) return [{ page: teacher, name }];
  const named = pagesByName().get(tidied(typed)) ?? [];
  const chosen = distinct(named.map((page) => page.standIn ?? page.place));
  if (chosen.length === 1) return pageGoal(named.find((page) => page.standIn === null) ?? named[0]);
  if (chosen.length && !name) return [];
  return teacher ? [{ page: teacher, name }] : phraseGoals(typed, name);
}

function phraseGoals(typed, concept) {
  const { stems, matches } = phraseMatches(typed, concept);
  const hasAll = (held) => held.length === stems.length;
  const parts = typed.split(vocabulary().listSeparator).map(conceptNamed);
  if (!matches.some(({ prominent }) => hasAll(prominent)) && parts.every(usableTeacher)) return parts.flatMap(goalsOf);
  const [best] = likeliestFirst(matches.filter((match) => match.isComplete));
  if (!best) return coveringGoals(stems, matches);
  const chosen = matches.find(({ page, prominent }) => page.place === best.page.standIn && hasAll(prominent));
  const { page, title, heading } = chosen ?? best;
  return [{ page, heading: hasAll(heading.stems) && !hasAll(title.stems) ? heading.text : undefined }];
}

/** A few pages whose titles, headings and outcomes have most of the words between them. */
function coveringGoals(stems, matches) {
  const goals = [];
  const taken = new Set();
  const left = (match) => match.prominent.filter((stem) => !taken.has(stem));
  while (matches.some((match) => left(match).length)) {
    const most = matches.reduce((count, match) => Math.max(count, left(match).length), 0);
    const [best] = likeliestFirst(matches.filter((match) => left(match).length === most));
    goals.push({ page: best.page });
    for (const stem of best.prominent) taken.add(stem);
  }
  return 2 * taken.size > stems.length ? goals : [];
}
