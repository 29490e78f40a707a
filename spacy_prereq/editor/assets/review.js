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

function question(doubt) {
  const use = useOf(doubt);
  if (!use) return null;
  const button = (each) =>
    action([h("kbd", each.key.toUpperCase()), " ", each.text], `answer ${each.key}`, () => answer(each), {
      "aria-keyshortcuts": each.key,
    });
  return [
    h(
      "div",
      { "aria-live": "polite" },
      h("h3", "What does ", pageLink(use.page), " do with ", conceptLink(use.name), "?"),
      h(
        `div.evidence.${use.role}`,
        quotation(use.text, use.name),
        h("p.note", joined([use.page.id, lineOf(use.page, use.line)], " · ")),
      ),
      h("p", `The model's guess is that the page ${verbOf(use)} it. ${doubt.stake}`),
    ),
    h("p.actions", ANSWERS.map(button)),
    h(
      "p.actions",
      action("Read the lesson", "read doubt", () => openLesson(use.page)),
    ),
  ];
}

function showReview() {
  const [sheet, waiting] = [byId("review"), openDoubts()];
  const use = asked && useOf(asked);
  if (!use || isCorrected(use)) asked = waiting[0] ?? null;
  const upcoming = waiting.filter((doubt) => doubt.concept !== asked?.concept).slice(0, UPCOMING_SHOWN);
  const item = ({ page, concept }) => h("li.row", h("b", concept), h("span.note", pageOf(page).title));
  const again = () => {
    skippedDoubts.clear();
    showReview();
  };
  const hadFocus = sheet.contains(document.activeElement);
  fill(
    sheet,
    h("h2", asked ? "What the model is least sure of" : "No questions are left"),
    asked && h("p.note", "What changes the course most comes first. Press an answer's letter."),
    asked && h("div.question", question(asked)),
    upcoming.length > 0 && h("section", h("h3", "Next"), h("ul.upcoming", upcoming.map(item))),
    skippedDoubts.size > 0 && h("p.actions", action(`Ask the ${skippedDoubts.size} skipped again`, "again", again)),
  );
  if (hadFocus && !sheet.contains(document.activeElement)) byId("view").focus({ preventScroll: true });
}

/** The letters work only while the focus is in the queue or on its tab, so that speech or a stray key saves nothing. */
function onReviewKey(event) {
  const chosen = ANSWERS.find(({ key }) => key === event.key.toLowerCase());
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  const isNear = document.activeElement?.closest("#view, #tabs, .toolbar");
  if (!chosen || !isPlain || !isNear || byId("review").hidden) return;
  event.preventDefault();
  answer(chosen);
}
