// What a search lists: what the commands take the words for, and then all else that has them.

const PARTLY = 0.8; // what another form of a word counts for, or the start of one that is still being typed
const MERIT = { taught: 0.3, page: 0.25, heading: 0.1, untaught: 0 };

function wordLikeness(typed, word, isUnfinished) {
  if (typed === word) return 1;
  if (typed[0] !== word[0]) return 0;
  return (isUnfinished && word.startsWith(typed)) || stemOf(word) === stemOf(typed) ? PARTLY : 0;
}

/** From 0 to 1. A name must have every word, and is the closer the fewer others it has. */
function closeness(words, key) {
  let product = 1;
  for (const [at, typed] of words.entries()) {
    product *= Math.max(0, ...key.map((word) => wordLikeness(typed, word, at === words.length - 1)));
    if (!product) return 0;
  }
  return (product * (1 + words.length / Math.max(key.length, words.length))) / 2;
}

/** @param {Found} found */
function meritOf({ name, page, heading }) {
  if (page) return heading ? MERIT.heading : MERIT.page;
  return teachers.has(name ?? "") ? MERIT.taught : MERIT.untaught;
}

/** Concepts, titles and headings. @returns {Found[]} */
function namesWith(typed) {
  const words = typedLemmas(tellingWords(typed).join(" ") || typed);
  return (words.length ? searchable().entries : [])
    .map((entry) => ({ entry, score: Math.max(...entry.keys.map((key) => closeness(words, key))) }))
    .filter(({ score }) => score)
    .sort((a, b) => b.score + meritOf(b.entry) - a.score - meritOf(a.entry))
    .map(({ entry }) => entry);
}

/** @returns {Found[]} */
function search(typed) {
  if (!typed.trim()) return [];
  const name = conceptNamed(typed);
  const goals = goalsOf(typed).map((goal) => (goal.name ? { name: goal.name } : goal));
  const inText = likeliestFirst(phraseMatches(typed, name).matches.filter((match) => match.isComplete));
  const all = [goals, name !== undefined && { name }, namesWith(typed), inText.map(({ page }) => ({ page }))];
  const seen = new Set();
  return present(all).filter((found) => !seen.has(found.page ?? found.name) && seen.add(found.page ?? found.name));
}
