// How often each page uses a word, read from the index that `text/word_index.py` packed.

const COUNT_BITS = 3; // the lowest of an entry, which hold the log of the count
const KEY_BASE = 0x7f4a7c15; // the low 32 bits of `folding.BASE`

/** Each page's entries, in rising order. An index that was edited by hand holds none. */
const wordIndexes = perCourse(() =>
  pages.map(({ wordIndex }) => {
    try {
      return new Uint32Array(Uint8Array.from(atob(wordIndex), (letter) => letter.charCodeAt(0)).buffer);
    } catch {
      return new Uint32Array();
    }
  }),
);

function countIn(entries, key) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle] >>> COUNT_BITS < key) low = middle + 1;
    else high = middle;
  }
  return entries[low] >>> COUNT_BITS === key ? 2 ** (entries[low] % 2 ** COUNT_BITS) : 0;
}

/** For each page, its uses of the token that has these pieces, rounded down to a power of two. */
function tokenCounts(pieces) {
  const key = pieces.reduceRight((later, piece) => Math.imul(later, KEY_BASE) + wordHash(piece), 0) >>> COUNT_BITS;
  return wordIndexes().map((entries) => countIn(entries, key));
}

const isIndexed = (form) => tokenCounts([form]).some(Boolean);

/** The same for a word as it was typed, in any of its forms, or inside one of some `compounds` such as `uv.lock`. */
function wordCounts(word, compounds = []) {
  const lemmas = (text) => piecesOf(text).map((piece) => typedLemma(piece, isIndexed));
  const spellings = [lemmas(word), lemmas(word).map(porter), [word.toUpperCase()], ...compounds.map(lemmas)];
  const counts = spellings.map(tokenCounts);
  return pages.map(({ place }) => Math.max(...counts.map((each) => each[place])));
}
