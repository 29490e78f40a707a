// Moving a page or a topic in the reading order, with the arrow keys or through a form, and what a move costs.

const UNMET_SHOWN = 3;

/** @returns {Movable} */
function movable(part) {
  const isTopic = "end" in part;
  return { isTopic, id: isTopic ? pages[part.start].id : part.id, name: nameOf(part) };
}

function moveRequest(moved, side, other) {
  const verb = `${moved.isTopic ? "topic-" : ""}${side === "before" ? "precedes" : "follows"}`;
  const summary = `“${moved.name}” now comes ${side} “${other.name}”`;
  return { route: "add", body: { summary, statements: [statement(moved.id, verb, other.id)] }, summary };
}

/** One step up or down. At the edge of its topic, a page first crosses into the next. */
function stepRequest(moved, by) {
  const page = pageOf(moved.id);
  const neighbour = page && (moved.isTopic ? topics[page.topic + by] : pages[page.place + by]);
  if (!neighbour) return null;
  const crosses = "topic" in neighbour && neighbour.topic !== page.topic;
  return moveRequest(moved, by < 0 === crosses ? "after" : "before", movable(neighbour));
}

/** If its handle had the focus, it has it again in its new place. */
async function move(moved, describe) {
  const hadFocus = focusedKey() === handleKey(moved);
  const page = (await inTurn(describe)) && hadFocus && pageOf(moved.id);
  if (!page) return;
  if (!moved.isTopic) openBranch(page.parent);
  focusByKey(handleKey(moved));
  document.activeElement?.scrollIntoView({ block: "nearest" });
}

const handleKey = ({ isTopic, id }) => `move ${isTopic ? "topic" : "page"} ${id}`;

function rowControls(part) {
  const whole = part.parts ? topicOf(part) : part;
  if (!whole || pages.length < 2) return null;
  const moved = movable(whole);
  const onkeydown = (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(moved, () => stepRequest(moved, by));
  };
  const handle = h("button.handle", {
    "aria-label": `Move “${moved.name}”`,
    title: "Drag it, press the up and down arrows, or click to choose a place",
    "data-key": handleKey(moved),
    onkeydown,
    onclick: () => !isDragging && askPlace(moved),
    onpointerdown: (event) => event.button === 0 && startDrag(event, handle, moved),
  });
  movableRows.set(handle, moved);
  return handle;
}

function askPlace(moved) {
  const others = (moved.isTopic ? topics : pages).map(movable).filter((other) => other.id !== moved.id);
  const submit = ({ side, id }) =>
    move(moved, () =>
      moveRequest(
        moved,
        side,
        others.find((other) => other.id === id),
      ),
    );
  const sides = [
    ["before", "Before"],
    ["after", "After"],
  ];
  const page = pageOf(moved.id);
  const places = others.map(({ id, name }) => [id, moved.isTopic ? name : numbered(pageOf(id))]);
  const near = others[Math.max((moved.isTopic ? page.topic : page.place) - 1, 0)];
  const other = moved.isTopic
    ? action("Rename the topic…", "rename here", () => askTopicName(topics[page.topic]))
    : action("Put it in another topic…", "other topic", () => askTopic(page));
  ask(
    `Move “${moved.name}”`,
    "Move",
    submit,
    labelled("Place", selection(sides, "before", { name: "side" })),
    labelled(moved.isTopic ? "The topic" : "The page", selection(places, near?.id, { name: "id", required: "" })),
    h("p.actions", other),
  );
}

/** The pages that a move has put ahead of something that they need, each with its sentence. */
function unmetNeeds(needs) {
  const item = ({ page, teacher, concept, sentence }) => {
    const [user, source] = [pageLink(pageOf(page)), pageLink(pageOf(teacher))];
    const said = concept
      ? [user, " now comes before ", source, ", which teaches “", concept, "”. It says:"]
      : [user, " now comes before ", source, ", which it builds on."];
    return h("li.evidence.prerequisite", h("p", said), sentence && quotation(sentence, concept));
  };
  return [longList("ul", needs, item, UNMET_SHOWN), h("p.actions", action("Undo the move", "undo move", undo))];
}
