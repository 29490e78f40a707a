// What a few words may mean, the likeliest first.

const SHORTEST_STEM = 4; // letters that two forms of a word share, as "borrow" and "borrowing" do
const LONGEST_ENDING = 4;
const PARTLY = 0.8; // what another form of a word counts for, or the start of one that is still being typed
const MERIT = { taught: 0.3, page: 0.25, heading: 0.1, untaught: 0 };

function wordLikeness(typed, word, isUnfinished) {
  if (typed === word) return 1;
  if (isUnfinished && word.startsWith(typed)) return PARTLY;
  const stem = Math.max(SHORTEST_STEM, typed.length - LONGEST_ENDING, word.length - LONGEST_ENDING);
  return typed.length >= stem && word.startsWith(typed.slice(0, stem)) ? PARTLY : 0;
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

/** The words that say what a question is about: "closure" of "how do closures work". */
function tellingWords(typed) {
  const words = typedLemmas(typed);
  const pieces = piecesOf(typed);
  const telling = words.filter((_, at) => /[\p{L}\p{N}]/u.test(pieces[at]) && !vocabulary().fillers.has(pieces[at]));
  return telling.length ? telling : words;
}

/**
 * First comes what the commands take the words for, and then all that has them.
 * @returns {Found[]}
 */
function search(typed) {
  const words = tellingWords(typed);
  if (!words.length) return [];
  const [goal, name] = [goalOf(typed), conceptNamed(typed)];
  const scored = searchable()
    .entries.map((entry) => ({ entry, score: Math.max(...entry.keys.map((key) => closeness(words, key))) }))
    .filter(({ score }) => score)
    .sort((a, b) => b.score + meritOf(b.entry) - a.score - meritOf(a.entry));
  const exact = present([goal && !goal.name && { page: goal.page }, name !== undefined && { name }]);
  const seen = new Set();
  return [...exact, ...scored.map(({ entry }) => entry)].filter((found) => {
    const thing = found.page ?? found.name;
    return !seen.has(thing) && seen.add(thing);
  });
}
