// The precedence graph of one group.

/** @type {{ group: Group, boxes: HTMLElement[], arrows: Arrow[] } | null} */
let drawn = null;

function openGroup(group) {
  go({ ...NOTHING_SELECTED, group: group.index || null });
  allOf("#graph .box")[0].focus();
}

function partBox(part) {
  const attributes = { style: hueOf(part), "data-key": `box ${keyOf(part)}` };
  if (!part.parts) {
    const title = h("span.title", part.title);
    return h("button.box", { ...attributes, onclick: () => selectPage(part) }, badge(part), " ", title, kindTag(part));
  }
  const onclick = () => openGroup(part);
  return h("button.box.group", { ...attributes, onclick }, h("span.title", part.name), stretch(part));
}

function partArrow(group, [source, target, concept]) {
  const [from, to] = [group.parts[source], group.parts[target]];
  const [text, onclick] = [concept || "why?", () => selectEdge(from, to)];
  const name = `${text}: why ${nameOf(from)} comes before ${nameOf(to)}`;
  return arrowBetween(source, target, onclick, h("button.label", { "aria-label": name, onclick }, h("span", text)));
}

function trail(group) {
  const above = [];
  for (let each = group.parent; each; each = each.parent) {
    const target = each;
    above.unshift(h("button.link", { onclick: () => openGroup(target) }, each.name || "All topics"), " / ");
  }
  return h(
    "div.trail",
    above,
    h("h2.kind", group.name || (group.parts[0].parts ? "All topics" : "What builds on what")),
  );
}

function drawGraph(group) {
  const [boxes, arrows] = [group.parts.map(partBox), group.links.map((link) => partArrow(group, link))];
  const hint = [
    group.parts[0].parts ? "Open a topic to see its pages." : "Select a page to see all its links.",
    " An arrow leads to what builds on it, and only the main ones are drawn.",
    arrows.some(({ source, target }) => source > target) && " A dashed one goes against the order.",
  ];
  showDiagram(byId("graph"), trail(group), diagram(boxes, arrows), hint);
  return { group, boxes, arrows };
}

function showGraph() {
  const page = pageOf(state.get("page"));
  const group = openedGroup() ?? page?.parent ?? groups[0];
  if (!group) return;
  if (drawn?.group !== group || !drawn.boxes[0].isConnected) drawn = drawGraph(group);
  const ends = [partOf(state.get("from")), partOf(state.get("to"))];
  const ties = page?.parent === group ? [...page.before, ...page.after] : null;
  const near = new Set([page, ...(ties ?? []).flatMap((edge) => [pages[edge.source], pages[edge.target]])]);
  drawn.boxes.forEach((box, at) => {
    const part = group.parts[at];
    box.classList.toggle("lit", part === page || ends.includes(part));
    box.classList.toggle("far", ties !== null && !near.has(/** @type {Page} */ (part)));
    if (part === page && isWide()) box.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  for (const { source, target, line, label } of drawn.arrows) {
    const [from, to] = [group.parts[source], group.parts[target]];
    const isLit = from === page || to === page || (from === ends[0] && to === ends[1]);
    for (const element of [line, label]) element?.classList.toggle("lit", isLit);
  }
}

/** A narrow window shows either the order or the graph. */
function showCourse() {
  const shown = state.get("side") === "graph" ? "graph" : "order";
  const button = (side, text) => {
    const attributes = { "aria-pressed": side === shown, "data-key": `side ${side}`, onclick: () => go({ side }) };
    return h("button.button", attributes, text);
  };
  byId("course").dataset.side = shown;
  fill(byId("sides"), button("order", "Reading order"), button("graph", "Graph"));
  showOrder();
  showGraph();
}
