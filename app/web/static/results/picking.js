// Opening and selecting the grid's photos, by pointer and by keys.

import { report } from "../core/api.js";
import { $ } from "../core/dom.js";
import { go } from "../core/route.js";
import { state, update } from "../core/store.js";
import { focusGrid, moveCursor, openingOf, view } from "./grid.js";
import { wholeListing } from "./listing.js";

const grid = $("#grid");
/** The photo from which Shift selects a range. */
let anchor = "";

/** @param {number} index */
function toggle(index) {
  const id = state.listing?.tile(index)?.id;
  if (!id) return;
  anchor = id;
  update({ selected: state.selected.symmetricDifference(new Set([id])) });
}

/** @param {string[]} ids */
const add = (ids) => update({ selected: state.selected.union(new Set(ids)) });

/**
 * @param {number} from Where the range starts if no photo was picked before.
 * @param {number} to
 */
async function extend(from, to) {
  const { listing, selected } = state;
  if (!listing) return;
  if (!selected.size) anchor = listing.tile(from)?.id ?? "";
  const start = (await listing.place(anchor)) ?? from;
  add(await listing.ids(Math.min(start, to), Math.max(start, to) + 1));
}

export async function selectAll() {
  const listing = await wholeListing();
  add(await listing.ids(0, listing.total));
}

/** @param {number} index */
function open(index) {
  const opening = openingOf(index);
  if (opening.photo) go(opening);
}

grid.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target : grid;
  const tile = target.closest(".tile");
  if (!tile) return;
  event.preventDefault();
  const [from, index] = [view().cursor, Number(tile.ariaPosInSet) - 1];
  moveCursor(index, { wholly: false });
  focusGrid();
  if (event.shiftKey) extend(from, index).catch(report);
  else if (event.ctrlKey || event.metaKey || target.closest(".check")) toggle(index);
  else open(index);
});

// A keyboard that arrives in a grid that was scrolled starts among the photos in sight.
grid.addEventListener("focus", () => {
  const inSight = [...grid.children].filter((tile) => tile.getBoundingClientRect().top > 0);
  const places = inSight.map((tile) => Number(tile.ariaPosInSet) - 1);
  if (places.length && !grid.querySelector(".cursor"))
    moveCursor(Math.min(...places), { wholly: false });
});

grid.addEventListener("keydown", async (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { layout, cursor } = view();
  const screens = (/** @type {number} */ many) =>
    layout.rowAt(layout.rowOf(cursor).y + many * innerHeight * 0.8).start;
  /** @type {Record<string, (() => number) | undefined>} */
  const moves = {
    ArrowLeft: () => cursor - 1,
    ArrowRight: () => cursor + 1,
    ArrowUp: () => layout.neighbour(cursor, -1),
    ArrowDown: () => layout.neighbour(cursor, 1),
    PageUp: () => screens(-1),
    PageDown: () => screens(1),
    Home: () => 0,
    End: () => Infinity,
  };
  const move = moves[event.key];
  if (!move && event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  if (event.key === "Enter") return open(cursor);
  if (!move && !event.shiftKey) return toggle(cursor);
  const to = move?.() ?? cursor;
  if (to >= layout.total) await wholeListing();
  moveCursor(to);
  if (event.shiftKey) extend(cursor, view().cursor).catch(report);
});
