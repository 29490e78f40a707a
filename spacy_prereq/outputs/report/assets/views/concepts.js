// The concept map: the most connected concepts, or all that lies around one of them.

const CORE_CONCEPTS = 24;
const NEIGHBOURS = 6; // on either side of the concept in the middle

/** @type {{ around: string | null, canvas: HTMLElement, map: object } | null} */
let mapped = null;

/** Each concept's edges, the strongest first. */
const conceptMap = perCourse(() => {
  /** @type {Map<string, ConceptEdge[]>[]} */
  const [needs, neededBy] = [new Map(), new Map()];
  for (const edge of conceptEdges) {
    appendTo(needs, edge.target, edge);
    appendTo(neededBy, edge.source, edge);
  }
  return { needs, neededBy };
});

/** The ends of the edges in layers, so that every edge points down. The map has no cycle. */
function inLayers(shown) {
  const names = shown.flatMap(({ source, target }) => [source, target]);
  const depths = new Map();
  const depthOf = (name) => {
    const above = shown.filter(({ target }) => target === name).map(({ source }) => source);
    if (!depths.has(name)) depths.set(name, Math.max(-1, ...above.map(depthOf)) + 1);
    return depths.get(name);
  };
  const placeTaught = (name) => teachers.get(name)?.[0] ?? -1;
  return distinct(names).sort((a, b) => depthOf(a) - depthOf(b) || placeTaught(a) - placeTaught(b));
}

/** The concepts that most others need, as trees: each hangs from the one among them that it needs most. */
function coreEdges() {
  const { needs, neededBy } = conceptMap();
  const byUse = [...neededBy].sort((a, b) => b[1].length - a[1].length);
  const core = new Set(byUse.slice(0, CORE_CONCEPTS).map(([name]) => name));
  return [...core].flatMap((name) => needs.get(name)?.find(({ source }) => core.has(source)) ?? []);
}

/** One tree after another, each from its root down, so that no arrow is long. */
function byTree(shown) {
  const childrenOf = (name) => shown.filter(({ source }) => source === name).map(({ target }) => target);
  const fromLevel = (names) => (names.length ? [...names, ...fromLevel(names.flatMap(childrenOf))] : []);
  const roots = shown.map(({ source }) => source).filter((name) => !shown.some(({ target }) => target === name));
  return distinct(roots).flatMap((root) => fromLevel([root]));
}

/** The names to draw, in order, and the edges among them. A map too flat for trees shows its strongest edges. */
function mapContents(around) {
  const core = around ? [] : coreEdges();
  if (core.length) return { names: byTree(core), shown: core };
  const shown = around ? edgesAround(around) : conceptEdges.slice(0, CORE_CONCEPTS);
  return { names: inLayers(shown), shown };
}

/** What a concept needs, what each of those needs most, and what needs it. */
function edgesAround(name) {
  const { needs, neededBy } = conceptMap();
  const direct = (needs.get(name) ?? []).slice(0, NEIGHBOURS);
  const further = direct.flatMap(({ source }) => needs.get(source)?.slice(0, 1) ?? []);
  return [...further, ...direct, ...(neededBy.get(name) ?? []).slice(0, NEIGHBOURS)];
}

function conceptBox(name, around) {
  const [teacher] = teachersOf(name);
  const onclick = () => {
    if (name === around) return select({ concept: name });
    go({ ...NOTHING_SELECTED, around: name, concept: isWide() ? name : null });
  };
  const attributes = { style: teacher && hueOf(teacher), "data-key": `concept ${name}`, onclick };
  const where = h("span.note", teacher ? `page ${teacher.place + 1}` : "taught nowhere");
  return h(name === around ? "button.box.idea.lit" : "button.box.idea", attributes, h("span.title", name), where);
}

function mapHeading(around) {
  if (!around) return h("h2.kind", "The concepts that most others need");
  const onclick = () => {
    go({ ...NOTHING_SELECTED, around: null });
    allOf("#concepts .box")[0].focus();
  };
  return h("div.trail", h("button.link", { onclick }, "Core concepts"), " / ", h("h2.kind", `Around “${around}”`));
}

function showConcepts() {
  const map = conceptMap();
  if (!conceptEdges.length) {
    return fill(byId("concepts"), h("div.sheet", h("h2", "No concept was found to need another")));
  }
  const isMapped = (name) => map.needs.has(name) || map.neededBy.has(name);
  const around = [state.get("concept"), state.get("around")].find(isMapped) ?? null;
  if (mapped?.around === around && mapped.map === map && mapped.canvas.isConnected) return;
  const { names, shown } = mapContents(around);
  const arrows = shown.map(({ source, target }) =>
    arrowBetween(names.indexOf(source), names.indexOf(target), () => select({ concept: target })),
  );
  const drawing = diagram(
    names.map((name) => conceptBox(name, around)),
    arrows,
  );
  const hint =
    "An arrow leads to the concept that needs it. Select or search for a concept to see what lies around it.";
  showDiagram(byId("concepts"), mapHeading(around), drawing, hint);
  drawing.canvas.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
  mapped = { around, canvas: drawing.canvas, map };
}
