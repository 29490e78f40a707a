// Correcting a page or a topic: whether it is in the course, what kind it is, and which pages can stand in for it.

const PAGE_KINDS = ["lesson", "overview", "reference", "exercise", "other"];

const numbered = (page) => `${page.place + 1}. ${page.title}`;

/** @param {Page} page */
function pageControls(page) {
  const [verb, outcome] = page.leftOut ? ["keep", "is back in the course"] : ["leave-out", "is left out"];
  const leaveOut = () => edit(`“${page.title}” ${outcome}`, statement("", verb, page.id));
  return h(
    "div.controls",
    action("Read the lesson", "read lesson", () => openLesson(page)),
    action("Add a concept…", "add concept", () => askConcept(page)),
    pages.length > 1 && action("Move…", "move page", () => askPlace(movable(page))),
    action(page.leftOut ? "Put back" : "Leave out", "leave out", leaveOut),
    pages.length > 1 && action("Same as…", "same as", () => askSame(page)),
    action("Kind…", "kind", () => askKind(page)),
  );
}

function askKind(page) {
  const submit = ({ kind }) => edit(`“${page.title}” is of the kind “${kind}”`, statement(page.id, "kind", kind));
  const kinds = PAGE_KINDS.map((each) => [each, capitalised(each)]);
  const field = labelled("A plan takes only lessons", selection(kinds, page.kind, { name: "kind" }));
  ask(`What “${page.title}” is`, "Save", submit, field);
}

function askSame(page) {
  const submit = ({ other }) =>
    edit(`“${page.title}” teaches the same as “${pageOf(other)?.title}”`, statement("", "same", page.id, other));
  const others = pages.filter((other) => other !== page).map((other) => [other.id, numbered(other)]);
  const near = pages[page.place + 1] ?? pages[page.place - 1];
  const field = labelled("A learner needs only it or", selection(others, near.id, { name: "other" }));
  ask(`What teaches the same as “${page.title}”`, "Save", submit, field);
}

/** @param {Page[]} group Pages of which a learner needs only one. */
function alternativeControls(group) {
  const item = (page) => {
    const others = group.filter((other) => other !== page);
    const choose = () => edit(`“${page.title}” is chosen`, statement("", "prefer", page.id));
    const pairs = others.map((other) => statement("", "different", page.id, other.id));
    const isChosen = page.standIn === null && !page.leftOut;
    return h(
      "div.controls",
      { role: "group", "aria-label": numbered(page) },
      badge(page),
      action("Use this one", `prefer ${page.id}`, choose, { "aria-pressed": isChosen }),
      action("Not the same", `different ${page.id}`, () => edit(`“${page.title}” teaches something else`, ...pairs)),
      h("span.note", page.source),
    );
  };
  return h("div.alternatives", group.map(item));
}

/** The topic that a part of the order is, if it is just one. */
const topicOf = (part) => topics.find(({ start, end }) => start === part.start && end === part.end);

function topicControls(group) {
  const topic = topicOf(group);
  if (!topic) return null;
  const rename = action("Rename…", "rename topic", () => askTopicName(topic));
  const place = topics.length > 1 && action("Move…", "move topic", () => askPlace(movable(topic)));
  return h("div.controls", rename, place);
}

function askTopicName(topic) {
  const first = pages[topic.start].id;
  const submit = ({ text }) => edit(`The topic is now called “${text}”`, statement(first, "topic-name", text));
  ask("Rename the topic", "Rename", submit, textField("text", "New name", topic.name));
}

function askTopic(page) {
  const submit = ({ text }) => edit(`“${page.title}” is in the topic “${text}”`, statement(page.id, "in-topic", text));
  const names = topics.map((topic) => topic.name).filter(Boolean);
  ask(`The topic of “${page.title}”`, "Move", submit, suggestingField("text", "A topic, or a new one's name", names));
}
