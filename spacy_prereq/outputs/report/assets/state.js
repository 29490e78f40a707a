// What is on show. It lives in the address, so Back and bookmarks work; the browser also keeps goals and ticks.

const NOTHING_SELECTED = { page: null, concept: null, from: null, to: null };
const GOAL_KEYS = ["goal", "goalPage"];
const TICK_KEYS = ["known", "read"];
const STORAGE_KEY = `spacy-prereq ${location.pathname} ${course.title}`;
const OWN_ENTRY = "own"; // marks the history's entries that this page made

let state = new URLSearchParams(location.hash.slice(1));

/** A change's value is a string, several, or null for none. */
function changed(params, changes) {
  const next = new URLSearchParams(params);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const each of [value ?? []].flat()) next.append(name, each);
  }
  return next;
}

const valuesOf = (params, keys) => Object.fromEntries(keys.map((key) => [key, params.getAll(key)]));

/** Shows another state. Ticks alone make no entry in the history, so Back never takes one away. */
function go(changes) {
  const next = changed(state, changes);
  const isNewEntry = `${next}` !== `${state}` && Object.keys(changes).some((key) => !TICK_KEYS.includes(key));
  state = next;
  history[isNewEntry ? "pushState" : "replaceState"](OWN_ENTRY, "", `#${state}`);
  remember();
  show();
}

function toggle(name, value) {
  const values = state.getAll(name);
  go({ [name]: values.includes(value) ? values.filter((other) => other !== value) : [...values, value] });
}

/** A browser may refuse to store anything, as in a private window. The address then still has it all. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function remember() {
  const kept = changed("", valuesOf(state, [...GOAL_KEYS, ...TICK_KEYS]));
  withStorage((storage) => storage.setItem(STORAGE_KEY, `${kept}`));
}

/** Adds the last visit's ticks to those of the address, and its goals if the address has none. */
function recall() {
  const kept = new URLSearchParams(withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "");
  const ticks = TICK_KEYS.map((key) => [key, distinct([...kept.getAll(key), ...state.getAll(key)])]);
  const goals = GOAL_KEYS.some((key) => state.has(key)) ? {} : valuesOf(kept, GOAL_KEYS);
  state = changed(state, { ...goals, ...Object.fromEntries(ticks) });
  history.replaceState(OWN_ENTRY, "", `${state}` ? `#${state}` : null);
}

addEventListener("popstate", (event) => {
  const isOwn = event.state === OWN_ENTRY;
  state = changed(location.hash.slice(1), isOwn ? valuesOf(state, TICK_KEYS) : {});
  if (isOwn) history.replaceState(OWN_ENTRY, "", `#${state}`);
  else recall();
  show();
});

// Another tab of the same report has ticked something, which this one must not overwrite.
addEventListener("storage", ({ key, newValue }) => {
  if (key !== STORAGE_KEY) return;
  state = changed(state, valuesOf(new URLSearchParams(newValue ?? ""), TICK_KEYS));
  history.replaceState(OWN_ENTRY, "", `#${state}`);
  show();
});

// An end of an arrow is a page's id, or a group's number after a slash, with which no id starts.
const keyOf = (part) => (part.parts ? `/${part.index}` : part.id);
const partOf = (key) => (key?.startsWith("/") ? groups[Number(key.slice(1))] : pageOf(key));
const openedGroup = () => /** @type {Group | undefined} */ (partOf(`/${state.get("group")}`));

/** Whether the order, the graph and the details stand side by side. The style sheet has the same width. */
const isWide = () => matchMedia("(min-width: 1000px)").matches;
