// The course's data, as `contents.py` worked it out.

/** @type {CourseData} */ let course;
/** @type {Page[]} */ let pages;
/** @type {Group[]} */ let groups;
/** @type {Topic[]} */ let topics;
/** @type {Edge[]} */ let edges; // the strongest first
/** @type {ConceptEdge[]} */ let conceptEdges; // the strongest first
/** @type {Map<string, number>} */ let placeOf;
/** @type {Map<string, number[]>} */ let teachers; // the places of each concept's teachers, the best first
/** @type {Map<string, string[]>} */ let aliases;
/** @type {Map<string, Use[]>} */ let uses; // each concept's, in reading order
/** @type {Map<string, Quote>} */ let glossary;

/** The editor calls it again after each edit, through `redraw`. */
function load(data) {
  course = data;
  ({ pages, groups, topics } = data);
  placeOf = new Map(pages.map((page, place) => [page.id, place]));
  teachers = new Map(data.teachers);
  aliases = new Map(data.aliases);
  glossary = new Map(data.glossary.map(([name, place, line, text]) => [name, { page: pages[place], line, text }]));
  uses = new Map();
  data.pages.forEach(loadPage);
  edges = data.edges.map(([source, target, weight, concepts]) => ({ source, target, weight, concepts }));
  for (const edge of edges.sort(byWeight)) {
    pages[edge.target].before.push(edge);
    pages[edge.source].after.push(edge);
  }
  conceptEdges = data.conceptEdges
    .map(([source, target, weight, place, line, text]) => ({ source, target, weight, page: pages[place], line, text }))
    .sort(byWeight);
  data.groups.forEach((group, index) => {
    group.index = index;
    group.parts = group.parts.map((part) => ("page" in part ? pages[part.page] : groups[part.group]));
    for (const part of group.parts) part.parent = group;
  });
}

function loadPage(page, place) {
  Object.assign(page, { place, before: [], after: [] });
  page.concepts = page.concepts.map(([name, role, score, count, line, sentence, main = false, defined = false]) => {
    const use = { name, role, score, count, line, text: page.sentences[sentence], main, defined, page };
    appendTo(uses, name, use);
    return use;
  });
}

function appendTo(lists, key, item) {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key).push(item);
}

const byWeight = (a, b) => b.weight - a.weight;
const distinct = (items) => [...new Set(items)];
const namesOf = (list) => list.map((use) => use.name);

/** @type {(id: string | null | undefined) => Page} It is undefined for an id that the course lacks. */
const pageOf = (id) => pages[placeOf.get(id ?? "") ?? -1];
/** @type {(page: Page, name: string) => Use | undefined} */
const useOn = (page, name) => page.concepts.find((use) => use.name === name);
/** @type {(list: Use[], role: Role) => Use[]} */
const withRole = (list, role) => list.filter((use) => use.role === role);
/** @type {(name: string) => Page[]} */
const teachersOf = (name) => (teachers.get(name) ?? []).map((place) => pages[place]);
/** @type {(page: Page) => Page[]} */
const alternativesOf = (page) => page.alternatives.map((place) => pages[place]);
const usesOf = (name) => uses.get(name) ?? [];
const aliasesOf = (name) => aliases.get(name) ?? [];
const mainOutcomes = (page) => page.concepts.filter((use) => use.main);
const holds = (part, place) => (part.parts ? part.start <= place && place < part.end : part.place === place);
const nameOf = (part) => part.title ?? part.name;

/**
 * What `make` gives, worked out when it is first asked for and kept until the data changes.
 * @type {<T>(make: () => T) => () => T}
 */
function perCourse(make) {
  let madeFor;
  let value;
  return () => {
    if (madeFor !== course) [madeFor, value] = [course, make()];
    return value;
  };
}

load(JSON.parse(byId("data").textContent ?? ""));
