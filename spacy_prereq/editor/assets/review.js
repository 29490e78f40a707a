// The queue of what the model is least sure of. Each answer has one key.

const ANSWERS = [
  { key: "t", text: "Teaches it", verb: "teaches" },
  { key: "e", text: "Explains it in passing", verb: "explains" },
  { key: "a", text: "Assumes it", verb: "assumes" },
  { key: "m", text: "Only mentions it", verb: "mentions" },
  { key: "n", text: "Not a concept", verb: "drop" },
  { key: "s", text: "Skip", verb: "" },
];
const UPCOMING_SHOWN = 8;

const [questionCard, restOfQueue] = [h("div.question"), h("div")];
const questionText = h("div", { "aria-live": "polite" });
const skippedDoubts = new Set();
const answering = new Set(); // the concepts whose answers are on their way
/** @type {Doubt | null} It stays while the queue is sorted anew, or a key might answer a question never seen. */
let asked = null;

const doubtKey = ({ page, concept }) => `${page}\n${concept}`;
const openDoubts = () =>
  editing.doubts.filter((doubt) => !skippedDoubts.has(doubtKey(doubt)) && !answering.has(doubt.concept));

const useOf = ({ page, concept }) => pageOf(page) && useOn(pageOf(page), concept);

async function answer({ verb }) {
  const doubt = asked;
  if (!doubt) return;
  asked = null;
  if (verb) answering.add(doubt.concept);
  else skippedDoubts.add(doubtKey(doubt));
  const saving =
    verb && (verb === "drop" ? dropConcept(doubt.concept) : setRole(pageOf(doubt.page), verb, doubt.concept));
  showReview();
  if (!saving) return;
  await saving;
  answering.delete(doubt.concept);
  if (!byId("review").hidden) showReview();
}

/** @param {Use} use */
function question(use, stake) {
  const where = h("p.note", joined([use.page.id, lineOf(use.page, use.line)], " · "));
  return [
    h("h3", "What does ", pageLink(use.page), " do with ", conceptLink(use.name), "?"),
    h(`div.evidence.${use.role}`, quotation(use.text, use.name), where),
    h("p", `The model's guess is that the page ${verbOf(use)} it. ${stake}`),
  ];
}

/** These parts stay through every redraw, so that the focus does, and a screen reader hears each new question. */
function buildReview() {
  if (byId("review").children.length) return;
  const button = (each) =>
    h("button.button", { onclick: () => answer(each), "aria-keyshortcuts": each.key }, h("kbd", each.key), each.text);
  const read = h("button.button", { onclick: () => asked && openLesson(pageOf(asked.page)) }, "Read the lesson");
  fill(questionCard, questionText, h("p.actions", ANSWERS.map(button)), h("p.actions", read));
  const hint = h("p.note", "What changes the course most comes first. Press an answer's letter.");
  fill(byId("review"), h("h2", "What the model is least sure of"), hint, questionCard, restOfQueue);
}

function showReview() {
  const waiting = openDoubts();
  const earlier = asked && useOf(asked);
  if (!earlier || isCorrected(earlier)) asked = waiting[0] ?? null;
  const use = asked && useOf(asked);
  if (!use && questionCard.contains(document.activeElement)) byId("view").focus({ preventScroll: true });
  questionCard.hidden = !use;
  const next = h("div", use && question(use, asked?.stake));
  if (next.textContent !== questionText.textContent) fill(questionText, next);
  const upcoming = waiting.filter((doubt) => doubt.concept !== asked?.concept).slice(0, UPCOMING_SHOWN);
  const item = ({ page, concept }) => h("li.row", h("b", concept), h("span.note", pageOf(page).title));
  const again = () => {
    skippedDoubts.clear();
    byId("view").focus({ preventScroll: true });
    showReview();
  };
  fill(
    restOfQueue,
    !use && h("p.warning", "No questions are left."),
    upcoming.length > 0 && h("section", h("h3", "Next"), h("ul.upcoming", upcoming.map(item))),
    skippedDoubts.size > 0 && h("p.actions", action(`Ask the ${skippedDoubts.size} skipped again`, "again", again)),
  );
}

/** The letters work only while the queue is on show, and the focus is in no field, dialog or details. */
function onReviewKey(event) {
  const chosen = ANSWERS.find(({ key }) => key === event.key.toLowerCase());
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  const isNear = document.activeElement?.matches("body, #view, :is(#view, #tabs, .toolbar) *"); // Safari focuses no button
  if (!chosen || !isPlain || !isNear || byId("review").hidden) return;
  event.preventDefault();
  answer(chosen);
}
