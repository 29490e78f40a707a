// The audit's findings by rule, and the files that were not read in full.

function findingItem({ page: id, line, sentence, message, concepts, definition }) {
  const quoted = (page, at, text) => [
    text && quotation(text, concepts[0]),
    h("p.note", joined([pageLink(page), page.id, lineOf(page, at)], " · ")),
  ];
  const defined = definition && quoted(pageOf(definition.page), definition.line, definition.sentence);
  return h(
    "li.finding",
    h("p", message),
    h("div.evidence.prerequisite", quoted(pageOf(id), line, sentence)),
    defined && h("div.evidence.outcome", defined),
  );
}

function buildAudit() {
  const rules = Object.entries(course.rules).map(([rule, description]) => {
    const found = course.findings.filter((finding) => finding.rule === rule);
    const title = rule[0].toUpperCase() + rule.slice(1).replaceAll("-", " ");
    return section(title, found.length, h("p.note", description), longList("ul", found, findingItem, 5));
  });
  const notice = ([id, reason]) => h("li.finding", h("b", id), `: ${reason}`);
  fill(
    byId("audit"),
    h("h2", course.findings.length ? counted(course.findings.length, "finding") : "No findings"),
    h("p.note", "The audit reads the pages in this report's order, with its default settings."),
    section(
      "Moves that would help",
      course.moves.length,
      longList("ul", course.moves, (text) => h("li.finding", text), 5),
    ),
    rules,
    section("Files not read", course.skipped.length, longList("ul", course.skipped, notice, 10)),
    section("Warnings", course.warnings.length, longList("ul", course.warnings, notice, 10)),
  );
}
