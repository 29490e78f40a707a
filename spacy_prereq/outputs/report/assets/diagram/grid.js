// Boxes in reading order, left to right and then down. The browser sizes them, so no name is ever cut.

const [NARROWEST_BOX, WIDEST_BOX] = [136, 220]; // pixels, as are the next two
const GUTTER = 28; // between columns, where arrows run up and down
const CHANNEL = 26; // between rows, where they run across
const MOST_COLUMNS = 4;

/** A box shares the row of the one before it, unless that row is full or holds a box that it is linked with. */
function rowsOf(count, arrows, columns) {
  /** @type {number[][]} */
  const rows = [];
  for (let box = 0; box < count; box += 1) {
    const row = rows.at(-1);
    const linked = arrows.flatMap(({ source, target }) => (source === box ? target : target === box ? source : []));
    if (!row || row.length === columns || row.some((other) => linked.includes(other))) rows.push([box]);
    else row.push(box);
  }
  return rows;
}

/**
 * Each box's row and column. It stands as nearly below the boxes that point to it as the order of its row allows.
 * @returns {Cell[]}
 */
function cellsOf(count, arrows, columns) {
  const cells = [];
  rowsOf(count, arrows, columns).forEach((boxes, row) => {
    let column = -1;
    boxes.forEach((box, at) => {
      const above = arrows.filter(({ source, target }) => target === box && source < box).map(({ source }) => source);
      const centred = Math.floor((columns - boxes.length) / 2) + at;
      const wanted = above.length ? cells[Math.max(...above)].column : centred;
      column = Math.min(Math.max(wanted, column + 1), columns - boxes.length + at);
      cells.push({ row, column });
    });
  });
  return cells;
}

/**
 * A drawing of `boxes` and `arrows`. `arrange` fits it to a width, once its `canvas` is in the page.
 * @param {HTMLElement[]} boxes
 * @param {Arrow[]} arrows
 */
function diagram(boxes, arrows) {
  const labels = boxes.map((_, box) => {
    const incoming = arrows.filter(({ target }) => target === box);
    return h(
      "div.labels",
      { style: `margin-top:${CHANNEL}px` },
      incoming.map(({ label }) => label),
    );
  });
  const wires = svg(
    "svg",
    { "aria-hidden": true },
    arrowhead("head"),
    arrowhead("lit"),
    arrows.map(({ line }) => line),
  );
  // Each box follows the labels of the arrows into it, so Tab walks the drawing in reading order.
  const canvas = h(
    "div.canvas",
    wires,
    boxes.map((box, at) => [labels[at], box]),
  );

  boxes.forEach((box, at) => {
    const own = arrows.filter(({ source, target }) => source === at || target === at);
    const trace = (isOn) => () => {
      for (const { line } of own) line.classList.toggle("traced", isOn);
    };
    Object.assign(box, { onpointerenter: trace(true), onpointerleave: trace(false) });
    Object.assign(box, { onfocus: trace(true), onblur: trace(false) });
  });

  function arrange(width) {
    canvas.style.cssText = "grid-template-columns:min-content;grid-auto-columns:min-content";
    const longestWord = Math.max(...boxes.map((box) => box.offsetWidth + 1));
    const narrowest = Math.min(Math.max(longestWord, NARROWEST_BOX), WIDEST_BOX);
    const fitting = Math.min(Math.max(Math.floor((width - GUTTER) / (narrowest + GUTTER)), 1), MOST_COLUMNS);
    const columns = Math.max(...rowsOf(boxes.length, arrows, fitting).map((row) => row.length));
    const boxWidth = Math.min(Math.floor((width - GUTTER) / columns) - GUTTER, WIDEST_BOX);
    const cells = cellsOf(boxes.length, arrows, columns);
    const spacing = `gap:0 ${GUTTER}px;padding:0 ${GUTTER}px ${CHANNEL}px`;
    canvas.style.cssText = `grid-template-columns:repeat(${columns},${boxWidth}px);${spacing}`;
    cells.forEach(({ row, column }, box) => {
      labels[box].style.gridArea = `${2 * row + 1} / ${column + 1}`;
      boxes[box].style.gridArea = `${2 * row + 2} / ${column + 1}`;
    });
    drawWires(boxes, cells, arrows);
  }

  return { canvas, arrange };
}
