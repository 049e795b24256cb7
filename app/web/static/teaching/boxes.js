// Marking the part of each example that is meant: one of its objects, or a box that is drawn.

import { get, latestOnly, photoPart, retryLater, thumbnail } from "../core/api.js";
import { $, button, fill, html, refill, setStyle } from "../core/dom.js";
import { SHOWN_FROM } from "../core/route.js";

const MOST_SHOWN = 12;
const [STEP, LEAST_SIDE] = [0.05, 0.03];
/** @type {Box} */
const MIDDLE = [0.25, 0.25, 0.75, 0.75];

const canvas = $("#canvas");
const nextSignal = latestOnly();
/** @type {{photos: string[], boxes: Record<string, Box>, shown: string, objects: Photo["objects"]}} */
let editing = { photos: [], boxes: {}, shown: "", objects: [] };
/** @type {number[] | null} */
let corner = null;

/**
 * Shows the examples. The object that it returns gets the box of each that has one.
 * @param {string[]} photos
 */
export function editBoxes(photos) {
  editing = { photos, boxes: {}, shown: "", objects: [] };
  $("#boxes").hidden = !photos.length;
  if (photos.length) show(photos[0]);
  return editing.boxes;
}

/** @param {string} id */
function show(id) {
  Object.assign(editing, { shown: id, objects: [] });
  const picture = html("img", {
    src: thumbnail(id),
    alt: "",
    draggable: false,
    onload: () => setStyle(canvas, { "--ratio": picture.naturalWidth / picture.naturalHeight }),
  });
  fill(canvas, picture, html("div", { id: "box" }));
  draw();
  get(photoPart(id, "annotations"), {}, nextSignal()).then((/** @type {{photo: Photo}} */ view) => {
    editing.objects = view.photo.objects.filter(({ truth }) => truth >= SHOWN_FROM);
    draw();
  }, retryLater);
}

/** @param {Box | null} box */
function mark(box) {
  if (box) editing.boxes[editing.shown] = box;
  else delete editing.boxes[editing.shown];
  draw();
}

function draw() {
  const { photos, boxes, shown, objects } = editing;
  const box = boxes[shown];
  const [x0, y0, x1, y1] = (box ?? MIDDLE).map((edge) => Math.round(edge * 100));
  $("#box").hidden = !box;
  setStyle($("#box"), { inset: `${y0}% ${100 - x1}% ${100 - y1}% ${x0}%` });
  fill(
    $("#box-text"),
    box && `The box is from ${x0}% to ${x1}% across, and ${y0}% to ${y1}% down.`,
  );
  refill(
    $("#box-choices"),
    button("Whole photo", () => mark(null), { "aria-pressed": !box }),
    objects.slice(0, MOST_SHOWN).map((one, at) =>
      button(one.concept, () => mark(one.box), {
        "aria-pressed": String(one.box) === String(box),
        "data-key": `${shown} ${at}`,
      }),
    ),
  );
  const example = (/** @type {string} */ id, /** @type {number} */ at) =>
    html(
      "button",
      { type: "button", "data-key": id, "aria-pressed": id === shown, onclick: () => show(id) },
      html("img", { src: thumbnail(id), alt: `Example ${at + 1}` }),
    );
  refill($("#examples"), photos.length > 1 && photos.slice(0, MOST_SHOWN).map(example));
}

/** @param {number} value */
const inside = (value) => Math.min(Math.max(value, 0), 1);

/** @param {Box} box */
const isLargeEnough = ([x0, y0, x1, y1]) => x1 - x0 >= LEAST_SIDE && y1 - y0 >= LEAST_SIDE;

/** @param {PointerEvent} event */
function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [inside((clientX - left) / width), inside((clientY - top) / height)];
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  corner = pointOf(event);
});
canvas.addEventListener("pointermove", (event) => {
  if (!corner || !canvas.hasPointerCapture(event.pointerId)) return;
  const [[x0, y0], [x1, y1]] = [corner, pointOf(event)];
  /** @type {Box} */
  const box = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  if (!isLargeEnough(box)) return;
  mark(box);
  canvas.classList.add("drawn");
});
// A press with no drag picks the smallest object there.
canvas.addEventListener("pointerup", (event) => {
  const [x, y] = pointOf(event);
  const area = (/** @type {Box} */ [x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
  const under = editing.objects
    .map(({ box }) => box)
    .filter(([x0, y0, x1, y1]) => x0 <= x && x <= x1 && y0 <= y && y <= y1)
    .sort((a, b) => area(a) - area(b));
  if (!canvas.classList.contains("drawn") && under.length) mark(under[0]);
  canvas.classList.remove("drawn");
});
canvas.addEventListener("keydown", (event) => {
  /** @type {Record<string, number[] | undefined>} */
  const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const way = ways[event.key];
  if (!way) return;
  event.preventDefault();
  const old = editing.boxes[editing.shown];
  const moved = (old ?? MIDDLE).map((edge, at) =>
    !old || (event.shiftKey && at < 2) ? edge : inside(edge + way[at % 2] * STEP),
  );
  const box = /** @type {Box} */ (moved);
  if (isLargeEnough(box)) mark(box);
});
