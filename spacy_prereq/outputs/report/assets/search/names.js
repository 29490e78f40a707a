// From what a person types to the concept or page that the commands take it for.

/** Everything that can be found: concepts, pages, and their headings. `keys` has the lemmas of each of its names. */
const searchable = perCourse(() => {
  /** @type {(found: Found, texts: string[]) => Found & { keys: string[][] }} */
  const entry = (found, texts) => ({ ...found, keys: texts.map(lemmasOf) });
  const entries = [
    ...[...uses.keys()].map((name) => entry({ name }, [name, ...aliasesOf(name)])),
    ...pages.map((page) => entry({ page }, [page.title, page.id])),
    ...pages.flatMap((page) => page.headings.map((heading) => entry({ page, heading }, [heading]))),
  ];
  return { entries, words: new Set(entries.flatMap(({ keys }) => keys.flat())) };
});

const isOwnWord = (lemma) => searchable().words.has(lemma);
const typedLemmas = (typed) => piecesOf(typed).map((word) => typedLemma(word, isOwnWord));

/** A concept's name by its exact spellings, by those in lower case, and by their lemmas. A name beats an alias. */
const conceptSpellings = perCourse(() => {
  const names = [...uses.keys()];
  const spellings = [
    ...names.flatMap((name) => aliasesOf(name).map((alias) => [alias, name])),
    ...names.map((name) => [name, name]),
  ];
  const by = (key) => new Map(spellings.map(([spelling, name]) => [key(spelling), name]));
  return { exact: by(String), tidy: by(tidied), lemmas: by((text) => lemmasOf(text).join(" ")) };
});

/** As `names.Concepts.find` does. */
function conceptNamed(typed) {
  const { exact, tidy, lemmas } = conceptSpellings();
  return exact.get(typed.trim()) ?? tidy.get(tidied(typed)) ?? lemmas.get(typedLemmas(typed).join(" ") || null);
}

const pagesByName = perCourse(() => {
  const found = new Map();
  for (const page of pages) {
    const paths = [page.id, page.id.slice(page.id.lastIndexOf("/") + 1)];
    const names = [page.title, ...paths, ...paths.map((path) => path.replace(/\.[^./]+$/, ""))];
    for (const name of distinct(names.map(tidied))) appendTo(found, name, page);
  }
  return found;
});

/** The page with this id, or whose id ends this path. */
function pageAtPath(typed) {
  const parts = typed.trim().split(/[\\/]/);
  return [typed, ...parts.map((_, start) => parts.slice(start).join("/"))].map(pageOf).find(Boolean);
}
