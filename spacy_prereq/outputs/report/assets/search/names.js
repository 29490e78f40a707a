// From what a person types to the concept, page or goal that the commands take it for.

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

const typedLemmas = (typed) => piecesOf(typed).map((word) => typedLemma(word, (form) => searchable().words.has(form)));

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

/** The one page with this title or file name. Of alternatives that share it, the one that the course takes. */
function pageNamed(typed) {
  const named = pagesByName().get(tidied(typed)) ?? [];
  if (distinct(named.map((page) => page.standIn ?? page.place)).length !== 1) return undefined;
  return named.find((page) => page.standIn === null) ?? named[0];
}

/**
 * Where a goal that is a page's or a concept's name leads, as `goals.resolve` has it.
 * @returns {Goal | undefined}
 */
function goalOf(typed) {
  const name = conceptNamed(typed) ?? "";
  const teacher = teachersOf(name).find((page) => !page.leftOut);
  const isMain = teacher && useOn(teacher, name)?.main;
  const page = pageOf(typed.trim()) ?? (isMain ? undefined : pageNamed(typed));
  if (page) return page.leftOut ? undefined : { page };
  return teacher && { page: teacher, name };
}
