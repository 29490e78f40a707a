// Numbers, times and places, in words.

const MINUTES_SPELLED_OUT = 600; // A longer time is given in whole hours.
const KIND_NAMES = { overview: "overview", reference: "reference", exercise: "exercise", other: "no lesson" };

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const inWords = (names) => new Intl.ListFormat("en-GB").format(names);
const timeOf = (seconds) =>
  new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^0(0:0?)?/, "");

/** @param {Page} page */
function lineOf(page, line) {
  if (!line) return "";
  return page.unit === "second" ? `at ${timeOf(line)}` : `${page.unit} ${line}`;
}

/** @param {Page[]} list Their times are summed before they are rounded. */
function readingTime(list) {
  const seconds = list.reduce((sum, page) => sum + page.seconds, 0);
  return duration(Math.max(Math.round(seconds / 60), Math.min(seconds, 1)));
}

function duration(minutes) {
  if (minutes < 60) return `${minutes} min`;
  return minutes < MINUTES_SPELLED_OUT && minutes % 60
    ? `${Math.floor(minutes / 60)} h ${minutes % 60} min`
    : `${number(Math.round(minutes / 60))} h`;
}

/** @param {Page} page Why it stands where it does. */
function placement({ placedBy, anywhere, confidence }) {
  if (placedBy === "corrections") return "A correction put it at this place.";
  if (placedBy === "the given order") return "It stands where the order that you gave puts it.";
  if (placedBy !== "content") {
    const shownBy = placedBy.replace("next links", "the pages' “Next” links");
    return `It stands where its authors put it. Their order was read from: ${shownBy}.`;
  }
  if (anywhere) return "Nothing ties it to other pages, so it can be read at any point.";
  const reason = "No order was given for it, so it was placed by what it teaches and assumes.";
  if (confidence === null) return reason;
  return `${reason} Expect ${percent(confidence)} of its related pages to be on the side where an author would put them.`;
}

/** @param {Edge} edge A weight means little alone, so it is told by its rank among those into the same page. */
function strength(edge) {
  const { before, title } = pages[edge.target];
  if (edge.weight === 1) return "A correction asks for this link.";
  if (before.length === 1) return `This is the only link into “${title}”.`;
  const stronger = before.filter((other) => other.weight > edge.weight).length;
  const rank = stronger ? `${number(stronger)} ${stronger > 1 ? "are" : "is"} stronger` : "this is the strongest";
  return `Of the ${before.length} links into “${title}”, ${rank}.`;
}
