// The arrows between boxes. They keep to the gaps between rows and columns, so they cross no box.

const CORNER = 8; // pixels
const SIDESTEP = 20; // An arrow that turns leaves this far from its box's middle, or it would seem to join one below.

function arrowhead(id) {
  const size = { markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse" };
  const marker = { id, viewBox: "0 0 10 10", refX: 9, refY: 5, orient: "auto", ...size };
  return svg("marker", marker, svg("path", { d: "M0,0.5 L10,5 L0,9.5 z" }));
}

/**
 * An arrow between the boxes at two places. One that points back to an earlier box is dashed.
 * @returns {Arrow}
 */
function arrowBetween(source, target, onclick, label) {
  const paths = ["reach", "stroke"].map((name) => svg("path", { class: name }));
  const line = svg("g", { class: source > target ? "line against" : "line", onclick }, paths);
  return { source, target, line, label };
}

/** An SVG path through the points, with rounded corners. */
function rounded(points) {
  const towards = ([x, y], [toX, toY]) => {
    const share = Math.min(0.5, CORNER / (Math.hypot(toX - x, toY - y) || 1));
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const corners = points.slice(1, -1).map((at, i) => `L${towards(at, points[i])} Q${at} ${towards(at, points[i + 2])}`);
  return `M${points[0]} ${corners.join(" ")} L${points.at(-1)}`;
}

/**
 * Shares out each gap among the stretches that run along it. Those from one box run together, and others side by side.
 * `claim` gives a function for a stretch's share of the way across, to be called once all have claimed.
 */
function laneKeeper() {
  const gaps = new Map();
  return function claim(gap, source, ...ends) {
    const [start, end] = [Math.min(...ends), Math.max(...ends)];
    if (start === end) return () => 0.5;
    if (!gaps.has(gap)) gaps.set(gap, []);
    const lanes = gaps.get(gap);
    const isFree = (lane) => lane.every((other) => other.source === source || other.end < start || end < other.start);
    const free = lanes.filter(isFree);
    const lane = free.find((each) => each.some((other) => other.source === source)) ?? free[0] ?? [];
    if (!lane.length) lanes.push(lane);
    lane.push({ source, start, end });
    return () => (lanes.indexOf(lane) + 1) / (lanes.length + 1);
  };
}

const middleOf = (element) => Math.round(element.offsetLeft + element.offsetWidth / 2);

/** Where an arrow enters its box: through its label or, with none, in the order of the boxes that they come from. */
function portOf(arrow, boxes, arrows) {
  const incoming = arrows.filter(({ target }) => target === arrow.target);
  if (arrow.label && incoming.length > 1) return middleOf(arrow.label);
  incoming.sort((a, b) => middleOf(boxes[a.source]) - middleOf(boxes[b.source]));
  const { offsetLeft, offsetWidth } = boxes[arrow.target];
  return Math.round(offsetLeft + (offsetWidth * (incoming.indexOf(arrow) + 1)) / (incoming.length + 1));
}

/**
 * @param {HTMLElement[]} boxes
 * @param {Cell[]} cells
 * @param {Arrow[]} arrows
 */
function drawWires(boxes, cells, arrows) {
  const claim = laneKeeper();
  const channelTops = [0]; // of the gap above each row, and below the last
  cells.forEach(({ row }, box) => {
    channelTops[row + 1] = boxes[box].offsetTop + boxes[box].offsetHeight;
  });

  /** Gives a function for the arrow's corners. */
  function route(arrow) {
    const { source, target } = arrow;
    const [from, to] = [cells[source], cells[target]];
    const [middle, port] = [middleOf(boxes[source]), portOf(arrow, boxes, arrows)];
    const exitTowards = (x) => middle + Math.sign(x - middle) * SIDESTEP;
    const across = (row, ...ends) => {
      const share = claim(`row ${row}`, source, ...ends);
      return () => channelTops[row] + CHANNEL * share();
    };
    const [bottom, last] = [channelTops[from.row + 1], [port, boxes[target].offsetTop]];
    const isBetween = ({ row, column }) => column === to.column && from.row < row && row < to.row;
    if (from.row < to.row && !cells.some(isBetween)) {
      const exit = from.column === to.column ? port : exitTowards(port);
      const y = across(from.row + 1, exit, port);
      return () => [[exit, bottom], [exit, y()], [port, y()], last];
    }
    const { offsetLeft, offsetWidth } = boxes[target];
    const isLeft = from.column === to.column ? port < middle : from.column < to.column;
    const side = isLeft ? offsetLeft - GUTTER : offsetLeft + offsetWidth;
    const exit = exitTowards(side);
    const share = claim(`column ${to.column + Number(!isLeft)}`, source, from.row + 1, to.row);
    const [out, back] = [across(from.row + 1, exit, side, side + GUTTER), across(to.row, port, side, side + GUTTER)];
    const x = () => side + GUTTER * share();
    return () => [[exit, bottom], [exit, out()], [x(), out()], [x(), back()], [port, back()], last];
  }

  arrows.map(route).forEach((corners, at) => {
    for (const path of arrows[at].line.children) path.setAttribute("d", rounded(corners()));
  });
}
