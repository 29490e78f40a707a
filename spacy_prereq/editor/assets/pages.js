// Correcting a page or a topic: whether it is in the course, what kind it is, and which pages can stand in for it.

const PAGE_KINDS = ["lesson", "overview", "reference", "exercise", "other"];

function pageControls(page) {
  const { leftOut, kind, alternatives } = factsOf(page);
  const [verb, outcome] = leftOut ? ["keep", "is back in the course"] : ["leave-out", "is left out"];
  const leaveOut = () => edit(`“${page.title}” ${outcome}`, statement("", verb, page.id));
  const onchange = ({ target: { value } }) => edit(`“${page.title}” is ${value}`, statement(page.id, "kind", value));
  const kinds = PAGE_KINDS.map((each) => [each, each[0].toUpperCase() + each.slice(1)]);
  return [
    h(
      "p.actions",
      state.get("view") !== "lesson" || !isBeside()
        ? action("Read the lesson", "read lesson", () => openLesson(page))
        : null,
      action("Add a concept…", "add concept", () => askConcept(page)),
      action("Move…", "move page", () => askPlace(movable(page))),
      action(leftOut ? "Put back" : "Leave out", "leave out", leaveOut),
      pages.length > 1 && action("Same as…", "same as", () => askSame(page)),
      selection(kinds, kind, { "aria-label": "Kind of page", "data-key": "kind", onchange }),
    ),
    leftOut && h("p.warning", "You have left this page out of every plan and path."),
    alternatives.length > 0 && !reportOffersAlternatives && alternativeControls([page, ...alternatives.map(pageOf)]),
  ];
}

const reportOffersAlternatives = false;

function askSame(page) {
  const submit = ({ other }) =>
    edit(`“${page.title}” teaches the same as “${pageOf(other).title}”`, statement("", "same", page.id, other));
  const others = pages.filter((other) => other !== page);
  ask(`A page that can stand in for “${page.title}”`, "Save", submit, pageField("other", "A learner can read", others));
}

/** For pages of which a learner needs only one. */
function alternativeControls(group) {
  const item = (page) => {
    const others = group.filter((other) => other !== page);
    const choose = () => edit(`“${page.title}” is chosen`, statement("", "prefer", page.id));
    const part = () =>
      edit(
        `“${page.title}” teaches something else`,
        ...others.map((other) => statement("", "different", page.id, other.id)),
      );
    const name = joined([page.title, factsOf(page).source], " · ");
    return h(
      "div.controls",
      { role: "group", "aria-label": name.join("") },
      h("span.title", name),
      action("Use this one", `prefer ${page.id}`, choose, { "aria-pressed": page === chosenOf(group) }),
      action("Not the same", `different ${page.id}`, part),
    );
  };
  return h("div.alternatives", h("p.kind", "Choose one"), h("div", group.map(item)));
}

const chosenOf = (group) => group.find((page) => factsOf(page).chosen);

/** The topic that a part of the order is, if it is just one. */
const topicOf = (part) => topics.find(({ start, end }) => start === part.start && end === part.end);

function topicControls(group) {
  const topic = topicOf(group);
  if (!topic) return null;
  const rename = action("Rename…", "rename topic", () => askTopicName(topic));
  return h("p.actions", rename, topics.length > 1 && action("Move…", "move topic", () => askPlace(movable(topic))));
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
