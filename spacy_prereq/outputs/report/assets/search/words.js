// One form for all the spellings of a word, from the tables and rules that `vocabulary.py` gives.

const REWRITES_IN_TURN = 2; // as from "colours" to "colour" to "color"

const vocabulary = perCourse(() => ({
  lemmas: new Map(course.vocabulary.lemmas),
  rewrites: course.vocabulary.rewrites.map(([pattern, replacement]) => ({ pattern: RegExp(pattern), replacement })),
  possessive: RegExp(course.vocabulary.possessive, "gi"),
  listSeparator: RegExp(course.vocabulary.listSeparator),
  functionWords: new Set(course.vocabulary.functionWords),
  askingWords: new Set(course.vocabulary.askingWords),
  stems: new Map(), // of the words met so far
}));

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|\u00ad/gu, "")
    .toLowerCase();
const tidied = (text) => text.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");

/** The words and symbols that count in a name, as `folding.pieces` cuts them. */
function piecesOf(text) {
  const plain = folded(text.replace(vocabulary().possessive, ""));
  return plain.match(/[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s.'’\-\u2010\u2011\u2013]/gu) ?? [];
}

/** The lemmas of one of the course's own texts. The table lists only words that differ from theirs. */
const lemmasOf = (text) => piecesOf(text).map((word) => vocabulary().lemmas.get(word) ?? word);

/** The stem of one of the course's own words. */
function stemOf(word) {
  const { lemmas, stems } = vocabulary();
  if (!stems.has(word)) stems.set(word, porter(lemmas.get(word) ?? word));
  return stems.get(word);
}

/** The lemma of a word that a user typed: the first of its forms for which `isKnown` holds, or the word itself. */
function typedLemma(word, isKnown) {
  const { lemmas, rewrites } = vocabulary();
  let forms = [word];
  for (let turn = 0; turn <= REWRITES_IN_TURN; turn += 1) {
    const found = forms.map((form) => lemmas.get(form) ?? form).find(isKnown);
    if (found) return found;
    forms = distinct(forms.flatMap((form) => rewrites.map((rule) => form.replace(rule.pattern, rule.replacement))));
  }
  return word;
}
