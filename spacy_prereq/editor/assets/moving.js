// Moving a page or a topic in the reading order: by dragging its handle, with the arrow keys, or through a form.

const DRAG_PIXELS = 5; // Less than this is a click.
const SCROLL_ZONE_PIXELS = 48;
const SCROLL_PIXELS = 12; // each frame, while a drag is held near an edge
const UNMET_SHOWN = 3;

const movableRows = new WeakMap(); // what each `li` of the order stands for, by its handle
let dragged = null;
const isDragging = () => dragged !== null;

/** What outlasts a redraw: a page's id, or that of a topic's first page. */
function movable(part) {
  const isTopic = "end" in part;
  return { isTopic, id: isTopic ? pages[part.start].id : part.id, name: isTopic ? part.name : part.title };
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
  const crosses = !moved.isTopic && neighbour.topic !== page.topic;
  return moveRequest(moved, by < 0 === crosses ? "after" : "before", movable(neighbour));
}

async function move(moved, describe) {
  const key = handleKey(moved);
  const hadFocus = document.activeElement?.getAttribute("data-key") === key;
  if (!(await inTurn(describe)) || !hadFocus) return;
  if (!moved.isTopic) go({ ...NOTHING_SELECTED, ...(isBeside() && { page: moved.id }), group: pageOf(moved.id).parent.index || null });
  focusOn(key);
  document.activeElement?.scrollIntoView({ block: "nearest" });
}

const handleKey = ({ isTopic, id }) => `move ${isTopic ? "topic" : "page"} ${id}`;

function rowControls(part) {
  const whole = part.parts ? topicOf(part) : part;
  if (!whole) return null;
  const moved = movable(whole);
  const onkeydown = (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(moved, () => stepRequest(moved, by));
  };
  const handle = h(part.parts || !factsOf(part).leftOut ? "button.handle" : "button.handle.left-out", {
    "aria-label": `Move “${moved.name}”`,
    title: "Drag it, press the up and down arrows, or click to choose a place",
    "data-key": handleKey(moved),
    onkeydown,
    onclick: () => askPlace(moved),
    onpointerdown: (event) => event.button === 0 && startDrag(event, handle, moved),
  });
  movableRows.set(handle, moved);
  return handle;
}

function askPlace(moved) {
  const others = (moved.isTopic ? topics : pages).map(movable).filter((other) => other.id !== moved.id);
  const submit = ({ side, id }) => move(moved, () => moveRequest(moved, side, others.find((other) => other.id === id)));
  const sides = [
    ["before", "Before"],
    ["after", "After"],
  ];
  const page = pageOf(moved.id);
  const places = others.map(({ id, name }) => [id, moved.isTopic ? name : `${pageOf(id).place + 1}. ${name}`]);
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

/** Pointer events, since a finger cannot use the browser's own drag and drop everywhere. */
function startDrag(start, handle, moved) {
  let [x, y, drop] = [start.clientX, start.clientY, null];
  const listening = new AbortController();
  const follow = () => {
    if (listening.signal.aborted) return;
    scrollNear(y);
    drop?.row.removeAttribute("data-drop");
    drop = dropAt(x, y, moved);
    drop?.row.setAttribute("data-drop", drop.side);
  };
  const eachFrame = () => {
    follow();
    if (isDragging()) requestAnimationFrame(eachFrame);
  };
  const end = (isDropped) => {
    if (isDragging()) follow();
    listening.abort();
    drop?.row.removeAttribute("data-drop");
    handle.parentElement?.classList.remove("dragged");
    if (!isDragging()) return;
    dragged = null;
    const click = handle.onclick;
    handle.onclick = null; // A drag ends in a click on its handle.
    addEventListener("pointerdown", () => (handle.onclick = click), { once: true, capture: true });
    addEventListener("keyup", () => (handle.onclick = click), { once: true, capture: true });
    const target = drop;
    if (isDropped && target) move(moved, () => moveRequest(moved, target.side, target.other));
  };
  const onmove = (event) => {
    [x, y] = [event.clientX, event.clientY];
    if (isDragging() || Math.hypot(x - start.clientX, y - start.clientY) < DRAG_PIXELS) return;
    dragged = moved;
    handle.parentElement?.classList.add("dragged");
    eachFrame();
  };
  const { signal } = listening;
  handle.setPointerCapture(start.pointerId);
  addEventListener("pointermove", onmove, { signal });
  addEventListener("pointerup", () => end(true), { signal });
  addEventListener("pointercancel", () => end(false), { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && end(false), { signal });
}

/** The row under the pointer, and on which side of what the drop would be. A page on a topic goes to one end of it. */
function dropAt(x, y, moved) {
  for (let row = document.elementFromPoint(x, y)?.closest("#order li"); row; row = row.parentElement?.closest("li")) {
    const handle = row.querySelector(":scope > .handle");
    const over = handle && movableRows.get(handle);
    if (!over || (moved.isTopic && !over.isTopic)) continue;
    const { top, height } = row.getBoundingClientRect();
    const side = y < top + height / 2 ? "before" : "after";
    const topic = topics[pageOf(over.id).topic];
    const other = over.isTopic === moved.isTopic ? over : movable(pages[side === "before" ? topic.start : topic.end - 1]);
    return other.id === moved.id ? null : { row, side, other };
  }
  return null;
}

function scrollNear(y) {
  const order = byId("order");
  const [scrolled, { top, bottom }] =
    order.scrollHeight > order.clientHeight
      ? [order, order.getBoundingClientRect()]
      : [window, { top: 0, bottom: innerHeight }];
  const direction = Number(y > bottom - SCROLL_ZONE_PIXELS) - Number(y < top + SCROLL_ZONE_PIXELS);
  scrolled.scrollBy(0, direction * SCROLL_PIXELS);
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
