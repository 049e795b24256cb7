// Laying photos out uncropped, in rows that fill a width.

const GAP = 4;
const NARROWEST = 0.5;
const WIDEST = 3;

/** A box for each tile. Rows are about `height` high; the last is not stretched. */
export function layOut(tiles, width, height) {
  const boxes = [];
  let row = [];
  let y = 0;
  const fitted = (ratios) =>
    (width - GAP * (ratios.length - 1)) / ratios.reduce((a, b) => a + b, 0);

  function close(rowHeight) {
    let x = 0;
    for (const ratio of row) {
      const left = Math.round(x);
      boxes.push({
        x: left,
        y,
        width: Math.round(x + ratio * rowHeight) - left,
        height: Math.round(rowHeight),
      });
      x += ratio * rowHeight + GAP;
    }
    y += Math.round(rowHeight) + GAP;
    row = [];
  }

  for (const tile of tiles) {
    const ratio = Math.min(Math.max(tile.width / tile.height, NARROWEST), WIDEST);
    if (row.length && fitted(row) / height < height / fitted([...row, ratio])) close(fitted(row));
    row.push(ratio);
  }
  if (row.length) close(Math.min(fitted(row), height * 1.15));
  return boxes;
}

/** The index of the first box that reaches below `y`. */
export function firstBelow(boxes, y) {
  let [low, high] = [0, boxes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (boxes[middle].y + boxes[middle].height > y) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The index of the box straight above (-1) or below (1) another, or of that one at an edge. */
export function neighbour(boxes, index, direction) {
  const { x, y, width, height } = boxes[index];
  let at = firstBelow(boxes, direction > 0 ? y + height : y - GAP - 1);
  if (at === boxes.length) return index;
  while (boxes[at + 1]?.y === boxes[at].y && boxes[at + 1].x <= x + width / 2) at++;
  return at;
}
