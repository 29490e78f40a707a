// Puts the editor's views, controls and keys into the report's page.

const toolbarButtons = h("div.controls");

function showToolbar() {
  const stepButton = (text, last, onclick) =>
    action(text, text, onclick, { "aria-disabled": !last, title: last && `${text}: ${last.summary}` });
  fill(
    toolbarButtons,
    stepButton("Undo", editing.undo, undo),
    stepButton("Redo", editing.redo, redo),
    action("Download…", "download", askDownload),
  );
  showTrouble();
}

function addView(name, title, view) {
  VIEWS[name] = { title, ...view };
  byId("view").append(h("section.sheet", { id: name, "aria-label": title, hidden: "" }));
}

function onHistoryKey(event) {
  if (!(event.ctrlKey || event.metaKey) || document.activeElement?.closest("input, textarea, dialog")) return;
  const replayed = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (replayed) event.preventDefault();
  replayed?.();
}

/** @type {Correcting} */
const controls = {
  page: pageControls,
  use: useControls,
  concept: conceptControls,
  group: topicControls,
  row: rowControls,
  alternatives: alternativeControls,
  plan: planControls,
  need: needControls,
  definition: definitionControls,
};
Object.assign(correcting, controls);
VIEWS.audit.build = buildAuditOnDemand;
addView("lesson", "Lesson", { build: buildLesson, show: showLesson });
addView("review", "Review", { build: buildReview, show: showReview });
addView("edits", "Edits", { build: buildEdits, count: () => editing.lines.filter((line) => line.isStatement).length });

statusLine.textContent = `Each edit is saved at once in ${editing.file}.`;
byId("frame").before(
  h(
    "section.editing",
    { "aria-label": "Editing" },
    h("div.toolbar", statusLine, working, toolbarButtons),
    trouble,
    notices,
  ),
);
document.body.classList.add("editor");
showToolbar();

selectionBar.onmousedown = (event) => event.preventDefault(); // or the selection would go before the click lands
document.addEventListener("selectionchange", showSelection);
addEventListener("keydown", onHistoryKey);
addEventListener("keydown", onReviewKey);
addEventListener("beforeunload", (event) => editsWaiting && event.preventDefault());
setTimeout(poll, POLL_MILLISECONDS);
