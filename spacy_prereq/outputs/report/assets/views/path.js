// The path to the goals. Every step keeps its place as it is ticked off, so nothing moves under the reader.

const NAMED_PAGES = 3;
let shownPath = "";

function tick(kind, value, text, { isImplied = false, name = text } = {}) {
  const box = h("input", { type: "checkbox", "aria-label": name, "data-key": `${kind} ${value}` });
  box.checked = isImplied || state.getAll(kind).includes(value);
  box.disabled = isImplied;
  box.onchange = () => toggle(kind, value);
  return h("label.tick", box, text);
}

/** @param {Step} step */
function stepReasons({ page, isGoal, concepts, users }) {
  const isTaught = (name) => teachersOf(name).includes(page);
  const saying = (verb, names) => names.length > 0 && `${verb} ${inWords(names)}.`;
  const titles = [...users].slice(0, NAMED_PAGES).map((user) => `“${user.title}”`);
  const reasons = [
    isGoal && "Your goal.",
    saying("Teaches", [...concepts].filter(isTaught)),
    saying(
      "Covers",
      [...concepts].filter((name) => !isTaught(name)),
    ),
    saying(concepts.size ? "Needed for" : "Background for", titles),
  ];
  return present(reasons).join(" ");
}

/** `whole` has the path's pages before anything was ticked, and `left` those that are still to be read. */
function stepItem(step, whole, left) {
  const { page, concepts } = step;
  const isElsewhere = (other) => !whole.has(other) && !other.leftOut && !page.alternatives.includes(other.place);
  const others = distinct([...concepts].flatMap(teachersOf))
    .filter(isElsewhere)
    .slice(0, NAMED_PAGES);
  const spared = state.getAll("read").includes(page.id) ? "done" : "can skip";
  return h(
    left.has(page) ? "li.step" : "li.step.done",
    { "data-page": page.id },
    badge(page),
    h(
      "div",
      h("h3", pageLink(page), kindTag(page)),
      h("p", stepReasons(step)),
      offeredInstead(page),
      others.length > 0 && h("p.note", "Also taught in ", joined(others.map(pageLink))),
    ),
    h(
      "div.progress",
      tick("read", page.id, "Read", { name: `Read: ${page.title}` }),
      h("span.note", left.has(page) ? readingTime([page]) : spared),
    ),
  );
}

/** The up and down arrows go from one step's tick to the next. */
function onStepKey(event) {
  const ticks = allOf(".step input");
  const [at, by] = [ticks.indexOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (at < 0 || !by) return;
  event.preventDefault();
  ticks[at + by]?.focus();
}

function knownTicks(whole, learner) {
  const offered = distinct([...whole.flatMap((step) => [...step.concepts]), ...state.getAll("known")]);
  const ticks = offered.map((name) => tick("known", name, name, { isImplied: learner.learnt.has(name) }));
  const open = byId("route").querySelector("details")?.open ? "" : null;
  const summary = h("summary.link", { "data-key": "known" }, "Tick what you already know");
  return ticks.length > 0 && h("details.known", { open }, summary, h("div.chips", ticks));
}

function buildPath() {
  shownPath = "";
  const route = byId("route") ?? h("div", { id: "route" });
  fill(byId("path"), h("h2", "What do you want to learn?"), goalFinder(), route);
}

function showPath() {
  const asked = JSON.stringify(valuesOf(state, [...GOAL_KEYS, ...TICK_KEYS]));
  if (asked === shownPath) return;
  shownPath = asked;
  const chosen = chosenGoals();
  const goals = chosen.flatMap((each) => each.goals);
  if (!goals.length) return fill(byId("route"), suggestedGoals());
  const read = state.getAll("read").map(pageOf).filter(Boolean);
  const learner = learnerOf(state.getAll("known"), read);
  const steps = walk(goals, learnerOf([], []));
  const [whole, left] = [steps, walk(goals, learner)].map((list) => new Set(list.map((step) => step.page)));
  const gaps = gapsOf(left, learner.known);
  const elsewhere = read.filter((page) => !whole.has(page)).map((page) => tick("read", page.id, page.title));
  fill(
    byId("route"),
    h("p.chips", chosen.map(goalChip)),
    knownTicks(steps, learner),
    h(
      "h2.total",
      left.size ? `${counted(left.size, "page")}, about ${readingTime([...left])}` : "Nothing is left to read",
    ),
    h(
      "ol.steps",
      { onkeydown: onStepKey },
      steps.map((step) => stepItem(step, whole, left)),
    ),
    gaps.length > 0 && h("p.warning.gaps", "Assumed, but taught by no earlier step: ", joined(gaps.map(conceptLink))),
    section("Other pages that you have read", elsewhere.length, h("div.chips", elsewhere)),
  );
}
