// Porter's stemmer (1980), by which the commands match the words of a goal.

const suffixPairs = (text) => text.split(" ").map((pair) => pair.split(">"));
const DOUBLE_SUFFIXES = suffixPairs(
  "ational>ate tional>tion enci>ence anci>ance izer>ize abli>able alli>al entli>ent eli>e ousli>ous ization>ize " +
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble",
);
const INNER_SUFFIXES = suffixPairs("icate>ic ative> alize>al iciti>ic ical>ic ful> ness>");
const LAST_SUFFIX = /(?:al|ance|ence|er|ic|able|ible|ant|ement|ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize)$/;

/** "v" for each vowel and "c" for each consonant. A y after a consonant is a vowel. */
function letterClasses(word) {
  let classes = "";
  for (const letter of word)
    classes += "aeiou".includes(letter) || (letter === "y" && classes.endsWith("c")) ? "v" : "c";
  return classes;
}

/** Porter's measure, which is about the number of syllables. */
const measureOf = (stem) => letterClasses(stem).split("vc").length - 1;
const hasVowel = (stem) => letterClasses(stem).includes("v");
const endsShort = (stem) => letterClasses(stem).endsWith("cvc") && !/[wxy]$/.test(stem);

function withoutInflection(whole) {
  const word = whole.replace(/(?<=ss|i)es$|(?<!s)s$/, "");
  if (word.endsWith("eed")) return measureOf(word.slice(0, -3)) ? word.slice(0, -1) : word;
  const stem = word.replace(/(?:ed|ing)$/, "");
  if (stem === word || !hasVowel(stem)) return word;
  if (/([bdfgmnprt])\1$/.test(stem)) return stem.slice(0, -1);
  return /(?:at|bl|iz)$/.test(stem) || (measureOf(stem) === 1 && endsShort(stem)) ? `${stem}e` : stem;
}

function porter(whole) {
  let word = withoutInflection(whole);
  if (word.endsWith("y") && hasVowel(word.slice(0, -1))) word = `${word.slice(0, -1)}i`;
  for (const suffixes of [DOUBLE_SUFFIXES, INNER_SUFFIXES]) {
    const [suffix, shorter] = suffixes.find(([each]) => word.endsWith(each)) ?? [];
    if (suffix && measureOf(word.slice(0, -suffix.length))) word = word.slice(0, -suffix.length) + shorter;
  }
  if (measureOf(word.replace(LAST_SUFFIX, "")) > 1) word = word.replace(LAST_SUFFIX, "");
  const rest = word.slice(0, -1);
  if (word.endsWith("e") && measureOf(rest) > Number(endsShort(rest))) word = rest;
  return word.endsWith("ll") && measureOf(word) > 1 ? word.slice(0, -1) : word;
}
