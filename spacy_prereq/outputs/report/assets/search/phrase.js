// The pages that a few words are about, as `paths/search.py` finds them. The tests hold the two equal.

const WORD = /[\p{L}\p{N}]+(?:[+#]+(?![\p{L}\p{N}_]))?/gu;
const COMPOUND = /[\p{L}\p{N}]+(?:[./_][\p{L}\p{N}]+)+/gu;
const NO_MATCH = { closeness: 0, text: "", stems: /** @type {string[]} */ ([]) };

const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];

/** The words that say what a question is about: "closures" of "how do closures work". */
function tellingWords(typed) {
  const { functionWords, askingWords } = vocabulary();
  const words = wordsOf(typed);
  const plain = words.filter((word) => word.length > 1 && !functionWords.has(word));
  return [plain.filter((word) => !askingWords.has(word)), plain].find((each) => each.length) ?? words;
}

/** For each page, its title, its headings and its outcomes, each with its stems and its number of content words. */
const prominentTexts = perCourse(() => {
  const described = (text) => {
    const words = wordsOf(text);
    const size = words.filter((word) => !vocabulary().functionWords.has(word) && !/^\d+$/.test(word)).length;
    return { text, size, stems: words.map(stemOf) };
  };
  const textsOf = (page) => [[page.title], page.headings, namesOf(withRole(page.concepts, "outcome"))];
  return pages.map((page) => textsOf(page).map((texts) => texts.map(described)));
});

/** Of some texts, the one that is most like the stems: it has most of them, and fewest other words. */
function closestText(texts, wanted) {
  let best = NO_MATCH;
  for (const { text, size, stems } of texts) {
    const held = wanted.filter((stem) => stems.includes(stem));
    const closeness = ((held.length / wanted.length) ** 2 * (1 + held.length / Math.max(size, held.length, 1))) / 2;
    if (closeness > best.closeness) best = { closeness, text, stems: held };
  }
  return best;
}

/** The stems of a phrase, and what each page has of them. `concept` is the course's name for it, if it has one. */
function phraseMatches(typed, concept) {
  const words = new Map(tellingWords(typed).map((word) => [porter(typedLemma(word, isOwnWord)), word]));
  const stems = [...words.keys()];
  const compoundsWith = (word) => (typed.match(COMPOUND) ?? []).filter((each) => wordsOf(each).includes(word));
  const byWord = [...words.values()].map((word) => wordCounts(word, compoundsWith(word)));
  const useByPage = new Map(usesOf(concept).map((use) => [use.page, use]));
  const matchOf = (page) => {
    const [title, heading, outcome] = prominentTexts()[page.place].map((texts) => closestText(texts, stems));
    const prominent = distinct([...title.stems, ...heading.stems, ...outcome.stems]);
    const [counts, use] = [byWord.map((each) => each[page.place]), useByPage.get(page)];
    const isComplete = Boolean(use) || stems.every((stem, at) => counts[at] || prominent.includes(stem));
    return { page, title, heading, prominent, counts, use, isComplete };
  };
  return { stems, matches: pages.filter((page) => stems.length && !page.leftOut).map(matchOf) };
}

/** The matches, given in reading order, from the likeliest to teach what the words name. */
function likeliestFirst(matches) {
  const scored = matches.map((match, earlier) => {
    const logs = match.counts.map(Math.log1p);
    const signs = {
      title: match.title.closeness,
      heading: match.heading.closeness,
      uses_of_rarest_word: Math.min(...logs),
      uses_of_words: logs.reduce((sum, each) => sum + each) / logs.length,
      uses_of_concept: Math.log1p(match.use?.count ?? 0),
      chance_of_outcome: match.use?.score ?? 0,
      length: Math.log1p(match.page.words),
      is_lesson: Number(match.page.kind === "lesson"),
      earlier_matches: Math.log1p(earlier),
    };
    const weights = Object.entries(course.searchWeights);
    return { match, score: weights.reduce((sum, [name, weight]) => sum + weight * signs[name], 0) };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ match }) => match);
}
