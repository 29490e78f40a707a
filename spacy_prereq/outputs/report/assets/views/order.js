// The reading order. A topic's pages are built only when it is opened.

const branches = new Map(); // each group's <details>

function orderItem(part) {
  if (!part.parts) {
    const button = h("button.page", { onclick: () => selectPage(part), "data-place": part.place });
    const title = h(
      "span.title",
      part.title,
      kindTag(part),
      part.standIn !== null && tag(`same as ${part.standIn + 1}`),
    );
    button.append(badge(part), title, h("span.note", readingTime([part])));
    return h("li", button, correcting.row(part));
  }
  const summary = h("summary", { style: hueOf(part) }, h("span", h("span.title", part.name), " ", stretch(part)));
  summary.onclick = (event) => {
    event.preventDefault();
    const branch = branches.get(part);
    branch.open = !branch.open;
    if (!branch.open) return;
    openBranch(part);
    if (part.links) go({ ...NOTHING_SELECTED, group: part.index });
  };
  branches.set(part, h("details", { ontoggle: ({ target }) => target.open && openBranch(part) }, summary));
  return h("li", branches.get(part), correcting.row(part));
}

function openBranch(group) {
  if (group.parent?.parent) openBranch(group.parent);
  const branch = branches.get(group);
  if (!branch) return;
  if (branch.children.length === 1) branch.append(h("ol", group.parts.map(orderItem)));
  branch.open = true;
}

function buildOrder() {
  branches.clear();
  /** @type {object[]} */
  let parts = groups[0]?.parts ?? [];
  const small = groups.length === 1 && topics.length > 1;
  if (small) parts = topics.map((topic) => ({ ...topic, parts: pages.slice(topic.start, topic.end) }));
  fill(byId("order"), h("h2.kind", "Reading order"), h("ol", parts.map(orderItem)));
  if (small) parts.forEach(openBranch);
}

function showOrder() {
  const page = pageOf(state.get("page"));
  byId("order").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const group = page?.parent ?? openedGroup();
  if (group) openBranch(group);
  const button = page && byId("order").querySelector(`[data-place="${page.place}"]`);
  button?.setAttribute("aria-current", "true");
  if (isWide()) button?.scrollIntoView({ block: "nearest" });
}
