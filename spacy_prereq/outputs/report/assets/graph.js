// The precedence graph of one group, from the places that were worked out for it.

const CORNER = 9;
let drawn = null; // the group on show, with its elements

/** An SVG path through the points, with rounded corners. */
function rounded(points) {
  const towards = ([x, y], [toX, toY]) => {
    const share = Math.min(0.5, CORNER / (Math.hypot(toX - x, toY - y) || 1));
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const corners = points.slice(1, -1).map((at, i) => `L${towards(at, points[i])} Q${at} ${towards(at, points[i + 2])}`);
  return `M${points[0]} ${corners.join(" ")} L${points.at(-1)}`;
}

function openGroup(group) {
  go({ ...NOTHING_SELECTED, group: group.index || null });
  byId("graph").querySelector(".box").focus();
}

function box(part, [x, y], [width, height]) {
  const style = `${hueOf(part)};left:${x - width / 2}px;top:${y - height / 2}px;width:${width}px;height:${height}px`;
  const title = h("span.title", nameOf(part));
  if (!part.parts)
    return h("button.box", { style, title: part.title, onclick: () => selectPage(part) }, badge(part), title);
  return h("button.box.group", { style, title: part.name, onclick: () => openGroup(part) }, title, stretch(part));
}

function arrow(group, [source, target], { points, label, at: [x, y] }) {
  const [from, to] = [group.parts[source], group.parts[target]];
  const [d, onclick] = [rounded(points), () => selectEdge(from, to)];
  const line = svg("g", { class: source > target ? "line against" : "line", onclick });
  line.append(svg("path", { d, class: "reach" }), svg("path", { d, class: "stroke" }));
  const name = `${label}: why ${nameOf(from)} comes before ${nameOf(to)}`;
  const button = h("button.label", { style: `left:${x}px;top:${y}px`, "aria-label": name, onclick }, label);
  return { from, to, line, button };
}

function arrowhead(id) {
  const size = { markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse" };
  const marker = { id, viewBox: "0 0 10 10", refX: 9, refY: 5, orient: "auto", ...size };
  return svg("marker", marker, svg("path", { d: "M0,0.5 L10,5 L0,9.5 z" }));
}

function trail(group) {
  const name = group.name || (group.parts[0].parts ? "All topics" : "What builds on what");
  const here = h("h2.kind", name);
  const above = [];
  for (let each = group.parent; each; each = each.parent) {
    const target = each;
    above.unshift(h("button.link", { onclick: () => openGroup(target) }, each.name || "All topics"), " / ");
  }
  return h("div.trail", above, here);
}

function drawGraph(group) {
  const { size, centres, lines } = group.drawing;
  const boxes = group.parts.map((part, at) => box(part, centres[at], group.drawing.box));
  const arrows = group.links.map((link, at) => arrow(group, link, lines[at]));
  const wires = svg(
    "svg",
    { width: size[0], height: size[1], "aria-hidden": true },
    arrowhead("head"),
    arrowhead("lit"),
  );
  wires.append(...arrows.map(({ line }) => line));
  // Each box follows the arrows into it, so Tab walks the graph in reading order.
  const stops = group.parts.map((part, at) => [arrows.filter(({ to }) => to === part).map((a) => a.button), boxes[at]]);
  const canvas = h("div.canvas", { style: `width:${size[0]}px;height:${size[1]}px` }, wires, stops);
  const pane = h("div.pane", canvas);
  const zoom = (scale) => (canvas.style.zoom = Math.min(2, Math.max(0.2, scale)));
  const control = (text, name, scale) => h("button.button", { "aria-label": name, onclick: () => zoom(scale()) }, text);
  const controls = h(
    "div.zoom",
    control("−", "Zoom out", () => canvas.style.zoom / 1.25),
    control("+", "Zoom in", () => canvas.style.zoom * 1.25),
    control(
      "Fit",
      "Fit the whole graph",
      () => Math.min(pane.clientWidth / size[0], pane.clientHeight / size[1]) * 0.97,
    ),
  );
  const hint = group.parts[0].parts
    ? "Open a topic to see its pages. Only the main links are drawn."
    : "Only the main links are drawn. Select a page to see them all.";
  const dashed = group.links.some(([source, target]) => source > target) && " A dashed one goes against the order.";
  fill(byId("graph"), h("div.bar", trail(group), controls), pane, h("p.note.hint", hint, dashed));
  const tall = pane.clientHeight / size[1]; // A graph that nearly fits is shrunk to fit; a taller one scrolls.
  zoom(Math.max(0.7, Math.min(1, (pane.clientWidth - 16) / size[0], tall > 0.82 ? tall * 0.995 : 1)));
  pane.scrollLeft = centres[0][0] * canvas.style.zoom - pane.clientWidth / 2;
  drawn = { group, boxes, arrows };
}

function showGraph() {
  const page = pageOf(state.get("page"));
  const group = openedGroup() ?? page?.parent ?? groups[0];
  if (!group) return;
  if (drawn?.group !== group) drawGraph(group);
  const ends = [partOf(state.get("from")), partOf(state.get("to"))];
  const inView = page?.parent === group;
  const near =
    inView && new Set([page, ...[...page.before, ...page.after].flatMap((e) => [pages[e.source], pages[e.target]])]);
  group.parts.forEach((part, at) => {
    drawn.boxes[at].classList.toggle("lit", part === page || ends.includes(part));
    drawn.boxes[at].classList.toggle("far", inView && !near.has(part));
    if (part === page && isWide()) drawn.boxes[at].scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  for (const { from, to, line, button } of drawn.arrows) {
    const lit = from === page || to === page || (from === ends[0] && to === ends[1]);
    for (const element of [line, button]) element.classList.toggle("lit", lit);
  }
}
