// The course's data, and the state of the page. The state lives in the address, so Back and bookmarks work.

let course, pages, groups, topics, placeOf, teachers, glossary, aliases, edges;
let uses; // each concept's uses, in reading order

/** Takes in what `contents.py` worked out. The editor calls it again after each edit, through `redraw`. */
function load(data) {
  course = data;
  ({ pages, groups, topics } = course);
  placeOf = new Map(pages.map((page, place) => [page.id, place]));
  teachers = new Map(course.teachers);
  glossary = new Map(course.glossary.map(([name, place, line, text]) => [name, { page: pages[place], line, text }]));
  aliases = new Map(course.aliases);
  edges = course.edges.map(([source, target, weight, concepts]) => ({ source, target, weight, concepts }));
  uses = new Map();
  pages.forEach((page, place) => {
    Object.assign(page, { place, before: [], after: [] });
    page.concepts = page.concepts.map(([name, role, score, line, sentence]) => {
      const use = { name, role, score, line, text: page.sentences[sentence], page };
      if (!uses.has(name)) uses.set(name, []);
      uses.get(name).push(use);
      return use;
    });
  });
  edges.sort((a, b) => b.weight - a.weight);
  for (const edge of edges) {
    pages[edge.target].before.push(edge);
    pages[edge.source].after.push(edge);
  }
  groups.forEach((group, index) => {
    group.index = index;
    group.parts = group.parts.map((part) => ("page" in part ? pages[part.page] : groups[part.group]));
    for (const part of group.parts) part.parent = group;
  });
}

load(JSON.parse(byId("data").textContent));

/**
 * What stands beside each thing that can be corrected. The editor replaces these with its controls. Each gives what
 * `h` takes as children.
 */
const correcting = {
  /** In a page's details, below its actions. */
  page: (page) => null,
  /** Below the evidence for one concept of one page. */
  use: (use) => null,
  /** In a concept's details, below its actions. */
  concept: (name) => null,
  /** In a group's details. The group may be a topic, or a stretch of topics or of one. */
  group: (group) => null,
  /** Last in the `li` of a page or a group in the reading order. A group has `parts`, `start` and `end`. */
  row: (part) => null,
  /** Below pages of which a learner needs only one. */
  alternatives: (pages) => null,
  /** At the top of the plan. */
  plan: () => null,
};

const pageOf = (id) => pages[placeOf.get(id)];
const useOn = (page, name) => page.concepts.find((use) => use.name === name);
const withRole = (list, role) => list.filter((use) => use.role === role);
const definitionOf = (name) => glossary.get(name) ?? (teachers.has(name) && useOn(pages[teachers.get(name)[0]], name));
const holds = (part, place) => (part.parts ? part.start <= place && place < part.end : part.place === place);
const nameOf = (part) => part.title ?? part.name;
const minutesOf = (list) => Math.max(Math.round(list.reduce((sum, page) => sum + page.seconds, 0) / 60), 1);

const HUES = [222, 160, 32, 285, 350, 195, 95, 255];
const hueOf = (part) => `--hue:${HUES[familyOf(part) % HUES.length]}`;

/** A colour stands for a topic or, where there are none, for a stretch of the order. */
function familyOf(part) {
  if (topics.length > 1) return part.topic ?? pages[part.start].topic;
  return part.parts ? part.index - 1 : Math.max(part.parent.index - 1, 0);
}

// `page`, `concept` or `from` and `to` name what is selected; `goal`, `goalPage`, `known` and `read` may repeat.
let state = new URLSearchParams(location.hash.slice(1));
const NOTHING_SELECTED = { page: null, concept: null, from: null, to: null };

function go(changes) {
  const next = new URLSearchParams(state);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const each of [value ?? []].flat()) next.append(name, each);
  }
  state = next;
  location.hash = next.toString();
  show();
}

function toggle(name, value) {
  const values = state.getAll(name);
  go({ [name]: values.includes(value) ? values.filter((other) => other !== value) : [...values, value] });
}

// An end of an arrow is a page's id, or a group's number after a slash, with which no id starts.
const keyOf = (part) => (part.parts ? `/${part.index}` : part.id);
const partOf = (key) => (key?.startsWith("/") ? groups[Number(key.slice(1))] : pageOf(key));
const openedGroup = () => partOf(`/${state.get("group")}`);
