// Dragging a row of the order by its handle. It uses pointer events, so that a finger can do it too.

const DRAG_PIXELS = 5; // Less than this is a click.
const SCROLL_ZONE_PIXELS = 48;
const SCROLL_PIXELS = 12; // each frame, while a drag is held near an edge

/** @type {WeakMap<Element, Movable>} What each row of the order stands for, by its handle. */
const movableRows = new WeakMap();
let isDragging = false;

/** @param {Movable} moved */
function startDrag(start, handle, moved) {
  const listening = new AbortController();
  let [pointer, isCancelled] = [start, false];
  const markDrop = () => {
    document.querySelector("[data-drop]")?.removeAttribute("data-drop");
    const drop = isDragging && !isCancelled ? dropAt(pointer, moved) : null;
    drop?.row.setAttribute("data-drop", drop.side);
    return drop;
  };
  const eachFrame = () => {
    if (listening.signal.aborted) return;
    scrollNear(pointer.clientY);
    markDrop();
    requestAnimationFrame(eachFrame);
  };
  const follow = (event) => {
    pointer = event;
    if (isDragging || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_PIXELS) return;
    isDragging = true;
    handle.parentElement.classList.add("dragged");
    eachFrame();
  };
  const cancel = () => {
    isCancelled = true;
    markDrop();
    handle.parentElement.classList.remove("dragged");
  };
  const end = ({ type }) => {
    const drop = type === "pointerup" && markDrop();
    cancel();
    listening.abort();
    setTimeout(() => {
      isDragging = false; // Only now, since a drag ends in a click on its handle.
    });
    if (drop) move(moved, () => moveRequest(moved, drop.side, drop.other));
  };
  const { signal } = listening;
  handle.setPointerCapture(start.pointerId);
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && cancel(), { signal });
}

/**
 * A page that is dropped on a topic goes to one end of it.
 * @returns {Drop | null}
 */
function dropAt({ clientX: x, clientY: y }, moved) {
  for (let row = document.elementFromPoint(x, y)?.closest("#order li"); row; row = row.parentElement?.closest("li")) {
    const handle = row.querySelector(":scope > .handle");
    const over = handle && movableRows.get(handle);
    if (!over || (moved.isTopic && !over.isTopic)) continue;
    const { top, height } = row.getBoundingClientRect();
    const side = y < top + height / 2 ? "before" : "after";
    const { start, end } = topics[pageOf(over.id).topic];
    const other = over.isTopic === moved.isTopic ? over : movable(pages[side === "before" ? start : end - 1]);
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
