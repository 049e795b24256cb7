// Where each result lies. Every row has the same height and number of photos, so any place is
// known from the counts alone. The photos of a row share its width by their shapes.

const GAP = 4;
const HEADING = 44;
const TILE = { width: 215, shape: 1.3, narrowest: 0.7, widest: 2 };
const LEAST_COLUMNS = 3;
/** Firefox lays out nothing taller than 17.8 million pixels. */
const MOST_HEIGHT = 15e6;

/** @typedef {{month: string | null, start: number, count: number, top: number, y: number}} Block */
/** @typedef {{start: number, count: number, y: number}} Row */

export class Layout {
  /**
   * @param {Section[]} sections
   * @param {number} width
   */
  constructor(sections, width) {
    this.width = width;
    this.total = sections.reduce((sum, [, photos]) => sum + photos, 0);
    const fitting = Math.ceil(Math.sqrt((this.total * width) / MOST_HEIGHT));
    this.columns = Math.max(Math.round(width / TILE.width), LEAST_COLUMNS, fitting);
    this.rowHeight = Math.round(width / this.columns / TILE.shape);
    this.pitch = this.rowHeight + GAP;
    let [start, top] = [0, 0];
    /** @type {Block[]} Each section from its `top`, with its first row at `y`. */
    this.blocks = sections.map(([month, count]) => {
      const block = { month, start, count, top, y: top + (month === null ? 0 : HEADING) };
      start += count;
      top = block.y + Math.ceil(count / this.columns) * this.pitch;
      return block;
    });
    this.height = top;
  }

  /** @param {number} y */
  blockAt(y) {
    return this.blocks.findLast(({ top }) => top <= y) ?? this.blocks[0];
  }

  /**
   * The row that holds an index.
   * @param {number} index
   * @returns {Row}
   */
  rowOf(index) {
    const block = this.blocks.findLast(({ start }) => start <= index) ?? this.blocks[0];
    return this.#row(block, (index - block.start) / this.columns);
  }

  /**
   * The row at a height, or the nearest.
   * @param {number} y
   */
  rowAt(y) {
    const block = this.blockAt(y);
    return this.#row(block, (y - block.y) / this.pitch);
  }

  /**
   * @param {number} top
   * @param {number} bottom
   */
  rowsBetween(top, bottom) {
    const rows = [];
    for (let at = this.total && this.rowAt(top).start; at < this.total;) {
      const row = this.rowOf(at);
      if (row.y > bottom) break;
      rows.push(row);
      at += row.count;
    }
    return rows;
  }

  /**
   * The index straight above (-1) or below (1) another, or that one at an edge.
   * @param {number} index
   * @param {number} direction
   */
  neighbour(index, direction) {
    const { start, count } = this.rowOf(index);
    const beyond = direction > 0 ? start + count : start - 1;
    if (beyond < 0 || beyond >= this.total) return index;
    const row = this.rowOf(beyond);
    return row.start + Math.min(index - start, row.count - 1);
  }

  /**
   * The left edge and the width of each tile of a row. A short row is not stretched.
   * @param {(Tile | undefined)[]} tiles
   */
  spans(tiles) {
    const shapes = tiles.map((tile) =>
      tile ? Math.min(Math.max(tile.width / tile.height, TILE.narrowest), TILE.widest) : TILE.shape,
    );
    const filling = (this.width - GAP * (tiles.length - 1)) / shapes.reduce((a, b) => a + b);
    const scale = tiles.length < this.columns ? Math.min(filling, this.rowHeight) : filling;
    let x = 0;
    return shapes.map((shape) => {
      const left = Math.round(x);
      x += shape * scale + GAP;
      return { left, width: Math.round(x - GAP) - left };
    });
  }

  /**
   * @param {Block} block
   * @param {number} near
   */
  #row({ start, count, y }, near) {
    const row = Math.max(Math.min(Math.floor(near), Math.ceil(count / this.columns) - 1), 0);
    const before = row * this.columns;
    return {
      start: start + before,
      count: Math.min(this.columns, count - before),
      y: y + row * this.pitch,
    };
  }
}
