// The course to hand out, and why each other page is left out of it.

const NAMED_OUTCOMES = 4;
const OMISSION_TITLES = {
  alternative: "Another page teaches the same",
  covered: "Other pages cover them",
  kind: "No lessons",
  time: "No time for them",
  goal: "Not needed for the goals",
  known: "Already known",
  read: "Already read",
  correction: "Left out by a correction",
};

/** @param {Page} page */
function plannedItem(page) {
  const taught = namesOf(mainOutcomes(page)).slice(0, NAMED_OUTCOMES).join(", ");
  const body = h("div", titleLine(page), h("div.note", taught), offeredInstead(page));
  return h("li.neighbour", { "data-page": page.id }, badge(page), body, h("span.note", readingTime([page])));
}

/** @param {Omission} omission */
function omittedItem({ page, cause, coveredBy, uncovered }) {
  const covering = cause === "kind" ? [] : coveredBy.slice(0, NAMED_PAGES).map((place) => pageLink(pages[place]));
  const lost = cause === "alternative" || cause === "covered" ? uncovered.slice(0, NAMED_OUTCOMES) : [];
  return pageItem(pages[page], [
    covering.length > 0 && h("p", "In its place: ", joined(covering)),
    lost.length > 0 && h("p", `Nothing in the plan teaches ${inWords(lost)}.`),
  ]);
}

function planPurpose({ goals, minutes }) {
  const named = goals.map((goal) => `“${pageOf(goal)?.title ?? goal}”`);
  const what = goals.length ? `the way to ${inWords(named)}` : "each subject once";
  const time = minutes ? `, as far as ${duration(minutes)} allows` : "";
  return `The course to hand out: ${what}${time}. Every page comes after those that it needs.`;
}

function stepsByTopic(steps) {
  const byTopic = new Map();
  for (const place of steps) appendTo(byTopic, topics[pages[place].topic], pages[place]);
  return [...byTopic].map(([{ name }, list]) => ({ name: name || "Lessons", list }));
}

function buildPlan() {
  const { steps, omissions, unreached, problem } = course.plan;
  const part = ({ name, list }) =>
    h("section", h("h3.row", name, h("span.note", readingTime(list))), longList("ol.card", list, plannedItem, 30));
  const omitted = Object.entries(OMISSION_TITLES).map(([cause, title]) => {
    const found = omissions.filter((omission) => omission.cause === cause);
    return section(title, found.length, longList("ul.card", found, omittedItem, 10));
  });
  const total = `${number(steps.length)} of ${counted(pages.length, "page")}`;
  fill(
    byId("plan"),
    h("h2", `${total}, about ${readingTime(steps.map((place) => pages[place]))}`),
    h("p", planPurpose(course.plan)),
    correcting.plan(),
    problem && h("p.warning", `No plan can be made: ${problem}`),
    unreached.length > 0 && h("p.warning", `The time does not reach ${inWords(unreached)}.`),
    h("div.planned", stepsByTopic(steps).map(part)),
    omissions.length > 0 && h("div.omitted", h("h2", "Left out"), omitted),
  );
}
