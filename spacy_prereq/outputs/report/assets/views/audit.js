// The audit's findings by rule, and the files that were not read in full.

const TERMS_SHOWN = 4; // of one finding, before the rest are asked for

/** The audit names pages by their files. Here each of those `ids` becomes a link with its title. */
function withTitles(message, ids) {
  const known = ids.filter(pageOf).sort((a, b) => b.length - a.length);
  if (!known.length) return message;
  const parts = message.split(RegExp(`(?<!\\S)(${known.map(literally).join("|")})(?=[.,;:]?(?:\\s|$))`));
  // The top of a page is named as “Title” in FILE, which would now say the title twice.
  const before = (text, id) => (id ? text.replace(RegExp(`“${literally(pageOf(id).title)}” in $`), "") : text);
  return parts.map((part, at) => (at % 2 ? pageLink(pageOf(part)) : before(part, parts[at + 1])));
}

/** @param {Finding} finding For each of its terms, the sentence here and the one that defines it. */
function findingEvidence({ page: id, concepts, definition, line, sentence }) {
  const [page, teacher] = [pageOf(id), pageOf(definition?.page)];
  const term = (name) => {
    const use = useOn(page, name);
    const here = use && (name === concepts[0] && sentence ? { ...use, line, text: sentence } : use);
    const quotes = [here, teacher && useOn(teacher, name)].map(labelledEvidence);
    return h("li.reason", concepts.length > 1 && h("h5", name), h("ul", quotes));
  };
  return longList("ul", concepts, term, TERMS_SHOWN);
}

/** @param {Finding} finding */
function dismissal({ comment, page }) {
  return disclosure("details.dismiss", h("summary.link", "Dismiss this finding"), () => [
    comment && lineToCopy(`Put this comment anywhere in ${page}`, comment),
    h("p.note", "If the model has misread a page, correct the term's role beside its sentence above."),
  ]);
}

/** @param {Finding} finding */
function findingItem(finding) {
  const page = pageOf(finding.page);
  const named = (text) => withTitles(text, [finding.page, finding.definition?.page]);
  return h(
    "li.finding",
    page && h("h4", badge(page), " ", pageLink(page)),
    h("p", named(finding.message)),
    finding.advice && h("p.advice", h("b", "What to do: "), named(finding.advice)),
    page && [findingEvidence(finding), dismissal(finding)],
  );
}

function moveItem({ page, side, anchor, message }) {
  const line = correctionLine(page, side === "before" ? "precedes" : "follows", anchor);
  return h("li.finding", h("p", withTitles(message, [page, anchor])), lineToCopy("As a correction", line));
}

function buildAudit() {
  const rules = Object.entries(course.rules).map(([rule, description]) => {
    const found = course.findings.filter((finding) => finding.rule === rule);
    return listing(capitalised(rule.replaceAll("-", " ")), found, findingItem, 5, description);
  });
  const fileItem = ([id, reason]) => h("li.finding", h("b", id), `: ${reason}`);
  fill(
    byId("audit"),
    h("h2", course.findings.length ? counted(course.findings.length, "finding") : "No findings"),
    h("p.note", "The audit reads the pages in this report's order, with its default settings."),
    listing("Moves that would help", course.moves, moveItem, 3),
    rules,
    listing("Files not read", course.skipped, fileItem, 10),
    listing("Warnings", course.warnings, fileItem, 10),
  );
}
