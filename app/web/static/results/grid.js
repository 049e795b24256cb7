// The thumbnails. Only those near the screen are elements, so any number of results scrolls alike.

import { thumbnailsShown } from "../core/api.js";
import { $, fill, html, setStyle } from "../core/dom.js";
import { address, go, isSameSearch } from "../core/route.js";
import { state, watch } from "../core/store.js";
import { monthName, number } from "../core/text.js";
import { Layout } from "./layout.js";
import { current } from "./listing.js";
import { drawScrubber, moveScrubber } from "./scrubber.js";
import { badgeTile, dropTile, makeTile } from "./tiles.js";

/** How much of a screen is drawn beyond each edge, and how many tiles are fetched beyond that. */
const [MARGIN, AHEAD] = [0.3, 30];
const SETTLE_MILLISECONDS = 100;

const grid = $("#grid");
/** @type {Map<string, HTMLElement>} */
const elements = new Map();
/** @type {State["listing"]} */
let listing = null;
let layout = new Layout([], 0);
let cursor = 0;
/** It is 0 until the thumbnails that are in sight have come. */
let margin = 0;
let settling = 0;

/** The height in the grid that lies just below the page's header. */
const top = () => $("#top").offsetHeight - grid.getBoundingClientRect().top;

/** @param {number} y */
const scrollToHeight = (y) => scrollBy(0, y - top());

export const view = () => ({ layout, cursor });

/**
 * Moves the keyboard's cursor, and scrolls to it: unless it is `wholly`, or at all, in sight.
 * @param {number} index
 */
export function moveCursor(index, { wholly = true } = {}) {
  if (!layout.total || !layout.width) return;
  cursor = Math.min(Math.max(index, 0), layout.total - 1);
  const { y } = layout.rowOf(cursor);
  const [room, slack] = [innerHeight - $("#top").offsetHeight, wholly ? 0 : layout.rowHeight];
  const below = y + layout.pitch + $("#selection").offsetHeight - room;
  if (y + slack < top()) scrollToHeight(y - 8);
  else if (below - slack > top()) scrollToHeight(below + 24);
  draw();
}

export const focusGrid = () => grid.focus({ preventScroll: true });

/**
 * The route that opens a photo, with the query explained unless it only ranks by likeness.
 * @param {number} index
 */
export const openingOf = (index) => ({
  photo: listing?.tile(index)?.id,
  why: /^like:\S+$/.test(state.route.q) ? "" : state.route.q,
});

function draw({ fetching = true } = {}) {
  if (!grid.clientWidth) return; // Another view is shown.
  const [from, to] = [top() - innerHeight * margin, top() + innerHeight * (1 + margin)];
  const rows = layout.rowsBetween(from, to);
  const wanted = new Set(rows.flatMap(drawRow));
  for (const [id, element] of elements)
    if (!wanted.has(id) && elements.delete(id)) dropTile(element);
  const pointed = listing?.tile(cursor)?.id ?? "";
  if (elements.has(pointed)) grid.setAttribute("aria-activedescendant", `photo-${pointed}`);
  else grid.removeAttribute("aria-activedescendant");
  drawMonths(from, to);
  moveScrubber(layout, top());
  const last = rows.at(-1);
  if (fetching && last) listing?.load(rows[0].start - AHEAD, last.start + last.count + AHEAD);
}

/**
 * Returns the ids of the tiles that it drew.
 * @param {import("./layout.js").Row} row
 */
function drawRow({ start, count, y }) {
  const tiles = Array.from({ length: count }, (_, at) => listing?.tile(start + at));
  const spans = layout.spans(tiles);
  return tiles.flatMap((tile, at) => {
    if (!tile) return [];
    const [index, { left, width }] = [start + at, spans[at]];
    const element = elements.get(tile.id) ?? grid.appendChild(makeTile(tile));
    elements.set(tile.id, element);
    element.style.cssText = `left:${left}px;top:${y}px;width:${width}px;height:${layout.rowHeight}px`;
    element.setAttribute("href", address({ ...openingOf(index), at: "" }));
    element.ariaPosInSet = String(index + 1);
    element.ariaSetSize = String(listing?.overview.whole ? layout.total : -1);
    element.ariaSelected = String(state.selected.has(tile.id));
    element.classList.toggle("cursor", index === cursor);
    badgeTile(element, tile, {
      ranked: Boolean(state.route.q),
      changed: listing?.isChanged(index),
    });
    return [tile.id];
  });
}

/**
 * @param {number} from
 * @param {number} to
 */
function drawMonths(from, to) {
  const blocks = layout.blocks.filter((block) => block.y > from && block.top < to);
  const isCounted = (/** @type {unknown} */ block) =>
    listing?.overview.whole || block !== layout.blocks.at(-1);
  fill(
    $("#months"),
    blocks.map(
      (block) =>
        block.month !== null &&
        html(
          "h2",
          { style: { top: `${block.top}px` } },
          monthName(block.month),
          isCounted(block) && html("small", {}, number(block.count)),
        ),
    ),
  );
}

function arrange() {
  grid.hidden = !listing?.total;
  const sections = listing?.overview.sections ?? [];
  // The scrubber's room is kept from the start, so that nothing moves when it appears.
  $("#results").classList.toggle(
    "timeline",
    sections.some(([month]) => month !== null),
  );
  layout = new Layout(sections, $("#photos").clientWidth);
  setStyle(grid, { height: `${layout.height}px` });
  drawScrubber(layout, listing?.overview.whole ?? false, scrollToHeight);
}

/** The photo and the offset that the address holds. */
function remembered() {
  const [id, offset] = state.route.at.split(".");
  return { id, offset: Number(offset) || 0 };
}

/** Goes to the place in the address. */
function start() {
  margin = 0;
  thumbnailsShown().then(() => ((margin = MARGIN), draw()));
  const { id, offset } = remembered();
  const index = id ? (listing?.indexOf(id) ?? null) : null;
  cursor = index ?? 0;
  if (index === null) scrollTo(0, 0);
  else scrollToHeight(layout.rowOf(index).y + offset);
}

/** Keeps the place in the address. */
function remember() {
  clearTimeout(settling);
  if (!grid.clientWidth || !layout.total || listing !== current(state)) return;
  const row = layout.rowAt(top());
  const id = listing?.tile(row.start)?.id;
  const at = scrollY ? `${id}.${Math.round(top() - row.y)}` : "";
  if (id && at !== state.route.at) go({ at }, { replace: true });
}

function settle() {
  clearTimeout(settling);
  settling = setTimeout(() => (draw(), remember()), SETTLE_MILLISECONDS);
}

function show() {
  const [before, old] = [listing, layout];
  listing = state.listing;
  if (listing !== before) listing?.addEventListener("load", () => (draw(), settle()));
  if (state.route.view) return void (layout = new Layout([], 0));
  const stays = old.total && before && listing && isSameSearch(before.search, listing.search);
  const { id } = remembered();
  const [was, is] = [before?.indexOf(id) ?? null, listing?.indexOf(id) ?? null];
  const pointed = listing?.indexOf(before?.tile(cursor)?.id ?? "");
  arrange();
  if (!stays) start();
  else if (was !== null && is !== null) scrollBy(0, layout.rowOf(is).y - old.rowOf(was).y);
  if (stays) cursor = pointed ?? Math.max(Math.min(cursor, layout.total - 1), 0);
  if (!layout.total) fill($("#months"));
  draw();
}

function resize() {
  if (state.route.view || $("#photos").clientWidth === layout.width) return draw();
  const first = layout.total && top() > 0 ? layout.rowAt(top()).start : null;
  arrange();
  if (first !== null) scrollToHeight(layout.rowOf(first).y);
  draw();
}

let lastScroll = 0;

addEventListener(
  "scroll",
  () => {
    // A drag of the scrubber passes thousands of photos, of which only the last are wanted.
    draw({ fetching: Math.abs(scrollY - lastScroll) < 2 * innerHeight });
    lastScroll = scrollY;
    settle();
  },
  { passive: true },
);
for (const type of ["pointerdown", "keydown"])
  addEventListener(type, (event) => ("repeat" in event && event.repeat) || remember(), true);
addEventListener("resize", resize);
new ResizeObserver(() => requestAnimationFrame(resize)).observe($("#results"));
watch(({ listing, route }) => [listing, route.view], show);
watch(
  ({ selected }) => [selected],
  ({ selected }) => {
    grid.classList.toggle("selecting", selected.size > 0);
    draw();
  },
);
// A thumbnail that failed while the server was away gets another try.
watch(
  ({ fault }) => [fault],
  ({ fault }) => {
    for (const [id, element] of fault ? [] : elements)
      if (element.matches(".missing") && elements.delete(id)) dropTile(element);
    draw();
  },
);
