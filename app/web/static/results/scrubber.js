// The rail beside a timeline. It shows the years, and a drag or a key goes to any month.

import { $, fill, html, setStyle } from "../core/dom.js";
import { monthName } from "../core/text.js";

/** @typedef {import("./layout.js").Layout} Layout */

/** The least share of the rail between two labels. */
const APART = 0.035;
const MONTHS_A_PAGE = 12;

const rail = $("#scrubber");
const [label, thumb] = [$("#scrubber-label"), $("#scrubber-thumb")];
/** @type {{layout: Layout, scrollToHeight: (y: number) => void} | null} */
let shown = null;
/** The month that was last chosen, and where the page then stood: the last ones share a screen. */
let chosen = { index: 0, scrollY: NaN };

/**
 * @param {Layout} layout
 * @param {boolean} whole
 * @param {(y: number) => void} scrollToHeight
 */
export function drawScrubber(layout, whole, scrollToHeight) {
  const isWanted = whole && layout.blocks.length > 1 && layout.height > innerHeight;
  shown = isWanted ? { layout, scrollToHeight } : null;
  rail.hidden = !shown;
  rail.ariaValueMax = String(layout.blocks.length);
  let last = { year: "", share: -1 };
  const marks = layout.blocks.map(({ month, top }) => {
    const mark = { year: month?.slice(0, 4) ?? "", share: top / layout.height };
    if (!mark.year || mark.year === last.year || mark.share - last.share < APART) return null;
    last = mark;
    return html("span", { style: { "--share": mark.share } }, mark.year);
  });
  fill($("#scrubber-years"), marks);
}

/**
 * @param {Layout} layout
 * @param {number} y
 */
export function moveScrubber(layout, y) {
  if (!shown) return;
  const block =
    (chosen.scrollY === scrollY && layout.blocks[chosen.index]) || layout.blockAt(y + 1);
  rail.ariaValueNow = String(layout.blocks.indexOf(block) + 1);
  rail.ariaValueText = monthName(block.month ?? "");
  setStyle(thumb, { "--share": Math.max(y, 0) / layout.height });
  if (!rail.matches(":hover")) showLabel(layout, Math.max(y, block.top));
}

/**
 * @param {Layout} layout
 * @param {number} y
 */
function showLabel(layout, y) {
  fill(label, monthName(layout.blockAt(y).month ?? ""));
  setStyle(label, { "--share": y / layout.height });
}

/** @param {PointerEvent} event */
function point(event) {
  if (!shown) return;
  const { top, height } = rail.getBoundingClientRect();
  const y = Math.min(Math.max((event.clientY - top) / height, 0), 1) * shown.layout.height;
  if (event.type === "pointerdown") rail.setPointerCapture(event.pointerId);
  if (rail.hasPointerCapture(event.pointerId)) shown.scrollToHeight(y);
  showLabel(shown.layout, y);
}

rail.addEventListener("pointerdown", point);
rail.addEventListener("pointermove", point);
rail.addEventListener("keydown", (event) => {
  /** @type {Record<string, number | undefined>} */
  const steps = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -MONTHS_A_PAGE,
    PageDown: MONTHS_A_PAGE,
    Home: -Infinity,
    End: Infinity,
  };
  const step = steps[event.key];
  if (!shown || !step) return;
  event.preventDefault();
  const { layout, scrollToHeight } = shown;
  const wanted = Number(rail.ariaValueNow) - 1 + step;
  const index = Math.min(Math.max(wanted, 0), layout.blocks.length - 1);
  scrollToHeight(layout.blocks[index].top);
  chosen = { index, scrollY };
  moveScrubber(layout, layout.blocks[index].top);
});
