// What the panel shows while nothing is selected: the open group, or the whole course.

/** Counted over the edges, as common words are assumed everywhere and yet tie no pages together. */
function mostReliedOn(names, most) {
  const counts = new Map([...names].map((name) => [name, 0]));
  for (const name of edges.flatMap((edge) => edge.concepts.slice(0, NAMED_CONCEPTS))) {
    const count = counts.get(name);
    if (count !== undefined) counts.set(name, count + 1);
  }
  const core = [...counts].filter(([, count]) => count).sort((a, b) => b[1] - a[1]);
  const item = ([name, count]) => h("li.row", conceptLink(name), h("span.note", counted(count, "link")));
  return listing("Most relied on", core.slice(0, most), item, most);
}

function introduction() {
  const group = openedGroup();
  if (group?.parent) return groupDetails(group);
  const first = pages[course.plan.steps[0] ?? 0];
  return [
    h("p.kind", "Start here"),
    h("h2", first ? pageLink(first) : "This course has no pages"),
    h("p.note", "Select a page to see what it teaches and assumes, or an arrow to see why it is there."),
    mostReliedOn(teachers.keys(), 10),
  ];
}

/** @param {Group} group */
function groupDetails(group) {
  const inside = pages.slice(group.start, group.end);
  const taught = new Set(inside.flatMap((page) => namesOf(withRole(page.concepts, "outcome"))));
  const [into, outOf] = [inside.flatMap((page) => page.before), inside.flatMap((page) => page.after)];
  const earlier = into.filter((edge) => edge.source < group.start).sort(byWeight);
  const ahead = into.filter((edge) => edge.source >= group.end).sort(byWeight);
  const later = outOf.filter((edge) => edge.target >= group.end).sort(byWeight);
  return [
    h("p.kind", `${counted(inside.length, "page")} · ${readingTime(inside)}`),
    h("h2", group.name),
    correcting.group(group),
    listing("Builds on", earlier, edgeItem, 4),
    mostReliedOn(taught, 6),
    listing("Refers ahead to", ahead, edgeItem, 2),
    listing("Leads to", later, edgeItem, 4),
  ];
}
