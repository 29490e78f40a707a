// The side panel, which shows whatever is selected.

/** @type {Element | null} */
let panelOpener = null; // where the focus returns to when the panel is closed
let shownSelection = "";

function select(changes) {
  const panel = byId("details");
  if (!panel.contains(document.activeElement)) panelOpener = document.activeElement;
  go({ ...NOTHING_SELECTED, ...changes });
  panel.focus({ preventScroll: true });
}

function closeDetails() {
  if (!byId("details").classList.contains("open")) return;
  go(NOTHING_SELECTED);
  if (panelOpener instanceof HTMLElement && panelOpener.isConnected) panelOpener.focus();
  else if (panelOpener?.hasAttribute("data-key")) focusByKey(panelOpener.getAttribute("data-key"));
  else byId("view").focus({ preventScroll: true });
}

function selectionDetails() {
  const [page, from, to] = [pageOf(state.get("page")), partOf(state.get("from")), partOf(state.get("to"))];
  const concept = state.get("concept") ?? "";
  if (page) return pageDetails(page);
  if (from && to) return edgeDetails(from, to);
  return uses.has(concept) && conceptDetails(concept);
}

function showDetails() {
  const selection = JSON.stringify(["group", ...Object.keys(NOTHING_SELECTED)].map((name) => state.get(name)));
  if (selection === shownSelection) return;
  shownSelection = selection;
  const [panel, body] = [byId("details"), selectionDetails()];
  const close = h("button.close", { onclick: closeDetails, "aria-label": "Close the details" }, "×");
  fill(panel, body ? [close, body] : introduction());
  panel.classList.toggle("open", Boolean(body));
  panel.scrollTop = 0;
}
