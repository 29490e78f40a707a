// The window onto a drawing: it follows its own width, zooms, and pans when it is dragged.

const [LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP] = [0.2, 2, 1.25];
const PAN_PIXELS = 4; // Less than this is a click.

/** A finger scrolls without help. */
function panByMouse(pane) {
  let hasMoved = false;
  pane.onpointerdown = (start) => {
    hasMoved = false;
    if (start.pointerType !== "mouse" || start.button) return;
    const [left, top] = [pane.scrollLeft, pane.scrollTop];
    const listening = new AbortController();
    const follow = (event) => {
      const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
      hasMoved ||= Math.hypot(x, y) > PAN_PIXELS;
      if (hasMoved) pane.scrollTo(left - x, top - y);
    };
    addEventListener("pointermove", follow, { signal: listening.signal });
    addEventListener("pointerup", () => listening.abort(), { once: true });
  };
  // A drag that starts on a box ends in a click on it. A key's click has no `detail`.
  pane.addEventListener("click", (event) => hasMoved && event.detail && event.stopPropagation(), true);
}

/** Fills a view with a drawing, between its `heading` and its `hint`. */
function showDiagram(view, heading, { canvas, arrange }, hint) {
  const pane = h("div.pane", canvas);
  let [scale, width] = [1, 0];
  const zoom = (wanted) => {
    scale = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, wanted));
    canvas.style.zoom = String(scale);
  };
  const fit = () => {
    if (!pane.clientWidth || pane.clientWidth === width) return;
    width = pane.clientWidth;
    arrange(width);
    zoom(scale);
  };
  const control = (text, name, wanted) =>
    h("button.button", { "aria-label": name, "data-key": name, onclick: () => zoom(wanted()) }, text);
  const controls = h(
    "div.zoom",
    control("−", "Zoom out", () => scale / ZOOM_STEP),
    control("+", "Zoom in", () => scale * ZOOM_STEP),
    control("Fit", "Fit it all in, or go back to full size", () =>
      scale === 1 ? Math.min(1, (pane.clientHeight - CHANNEL) / canvas.offsetHeight) : 1,
    ),
  );
  panByMouse(pane);
  // The markers' ids must be unique in the page, and a hidden drawing's markers are not drawn.
  for (const other of allOf(".pane")) other.remove();
  fill(view, h("div.bar", heading, controls), pane, h("p.note.hint", hint));
  fit();
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(pane);
}
