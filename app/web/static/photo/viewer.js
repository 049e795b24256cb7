// One photo: its picture or video, its annotations and facts, and the explanation in the address.

import { Refusal, busy, get, latestOnly, photoPart, report, retryLater } from "../core/api.js";
import { complete } from "../core/completion.js";
import { $, fill, html, refill, setStyle } from "../core/dom.js";
import { download } from "../core/files.js";
import { closePhoto, go, searchFor } from "../core/route.js";
import { state, watch, when } from "../core/store.js";
import { suggestTerms } from "../core/suggestions.js";
import { day, fileName } from "../core/text.js";
import { asTerm, filter, named } from "../core/vocabulary.js";
import { focusGrid, moveCursor } from "../results/grid.js";
import { current, wholeListing } from "../results/listing.js";
import { change } from "../teaching/changes.js";
import { listAnnotations } from "./annotations.js";
import { changedWarning, listFacts } from "./facts.js";
import { isEntry } from "./net.js";
import { drawObjects, drawRegions, regionsOf } from "./regions.js";
import { drawWhy, explain } from "./why.js";

/**
 * The photo that is open, with what has arrived of it. `place` is its last index in the results.
 * @typedef {object} Shown
 * @property {string} id
 * @property {Photo | null} photo
 * @property {boolean} changed
 * @property {unknown[]} outlines
 * @property {Explained | null} explained
 * @property {number | null} place
 */

const MISSING = "The file is not there. Is its drive plugged in?";
const UNPLAYABLE = "This browser cannot play this video. Download it to watch it.";

const viewer = $("#viewer");
const frame = $("#frame");
const asked = $("#ask input", HTMLInputElement);
const [photoSignal, whySignal] = [latestOnly(), latestOnly()];
/** @type {Shown | null} */
let shown = null;
/** @type {Element | null} */
let opener = null;
let turning = Promise.resolve();

const actions = {
  /** @param {string} concept */
  explain: (concept) => explain(concept === explainedConcept() ? "" : termOf(concept)),
  /**
   * Pressing a verdict that was given takes it back.
   * @param {string} action
   * @param {string | undefined} concept
   */
  judge(action, concept) {
    if (!shown?.photo || !concept) return;
    const given = action === "confirm" ? shown.photo.confirmed : shown.photo.rejected;
    const request = { concept, photos: [shown.id] };
    change(given.includes(concept) ? "unconfirm" : action, request).catch(report);
  },
};

/** @param {string} name A concept's, or a face's. */
const termOf = (name) =>
  state.vocabulary.concepts.has(name) ? asTerm(name) : filter("person", name);

const explainedConcept = () => named(state.route.why)?.name;

/** @param {string} id */
function open(id) {
  shown = { id, photo: null, changed: false, outlines: [], explained: null, place: null };
  const pictures = ["thumbnail", "large"].map((size) => {
    const picture = html("img", {
      src: photoPart(id, size),
      alt: "",
      onerror: () => picture.remove(),
    });
    return picture;
  });
  fill(frame, pictures, html("div", { id: "overlay" }));
  for (const part of ["#annotations", "#facts", "#warning"]) fill($(part));
  drawWhy(null, null, actions);
  const tile = tileOf(id);
  if (tile) showHeading(tile);
  if (!viewer.contains(document.activeElement)) viewer.focus();
  viewer.scrollTop = 0;
}

function close() {
  const place = shown?.place ?? null;
  shown = null;
  photoSignal();
  whySignal();
  fill(frame);
  if (place !== null) moveCursor(place, { wholly: false });
  if (opener instanceof HTMLElement && opener.offsetParent) opener.focus({ preventScroll: true });
  else focusGrid();
}

/** @param {string} id */
const tileOf = (id) => current(state)?.tile(current(state)?.indexOf(id) ?? -1);

/** @param {{name: string, width: number, height: number, taken: string | null}} facts */
function showHeading({ name, width, height, taken }) {
  setStyle(frame, { "--ratio": width / height, "--width": `${width}px` });
  fill($("#photo-name"), name);
  fill(
    $("#photo-facts"),
    `${width} × ${height}`,
    taken && ` · ${day(taken)}, ${taken.slice(11, 16)}`,
  );
}

/** @param {Shown} view */
async function load(view) {
  const signal = photoSignal();
  /** @type {{photo: Photo, changed: boolean}} */
  const { photo, changed } = await get(photoPart(view.id, "annotations"), {}, signal);
  const isFirst = !view.photo;
  Object.assign(view, { photo, changed });
  showHeading({ ...photo, name: fileName(photo.path) });
  if (photo.type !== "video" || isFirst || changed || photo.missing)
    refill($("#warning"), changed ? changedWarning(photo) : photo.missing && MISSING);
  refill($("#facts"), listFacts(photo));
  draw();
  if (photo.missing || changed) return;
  if (photo.type === "video") return isFirst ? play(view) : undefined;
  view.outlines = await get(photoPart(view.id, "outlines"), {}, signal);
  draw();
}

/** @param {Shown} view */
async function play(view) {
  await when((state) => current(state) || state.refusal);
  if (view !== shown) return;
  const video = html("video", {
    src: `${photoPart(view.id, "original")}#t=${tileOf(view.id)?.at ?? 0}`,
    controls: "",
    autoplay: "",
    playsinline: "",
    onerror: () => (video.remove(), fill($("#warning"), UNPLAYABLE)),
  });
  video.muted = true;
  frame.append(video);
}

/** @param {Shown} view */
async function loadWhy(view) {
  const [{ why }, signal] = [state.route, whySignal()];
  try {
    view.explained = why ? await get(photoPart(view.id, "explanation"), { q: why }, signal) : null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    report(error);
    explain("");
  }
  draw();
}

function draw() {
  if (!shown?.photo) return;
  const { photo, changed, outlines, explained } = shown;
  refill($("#annotations"), listAnnotations(photo, actions, explainedConcept()));
  drawWhy(photo, explained, actions);
  const entries = explained?.steps.filter(isEntry) ?? [];
  const boxes = entries.flatMap(({ box }) => (box ? [box] : []));
  const concepts = entries.filter(({ box }) => !box).map(({ output }) => output);
  const lit = [...entries.flatMap(({ region }) => region ?? []), ...regionsOf(photo, concepts)];
  fill(
    $("#overlay"),
    !changed && [
      drawRegions(photo, outlines, lit, actions.explain),
      drawObjects(photo, boxes, actions.explain),
    ],
  );
}

/**
 * A photo that a correction took out of the results still knows its neighbours.
 * @param {number} step
 */
async function turnTo(step) {
  const view = shown;
  let listing = current(state);
  let at = view && (listing?.indexOf(view.id) ?? null);
  if (!listing || at === null || at + step >= listing.total) {
    listing = await busy(wholeListing());
    at = view && (await listing.place(view.id));
  }
  const last = view?.place ?? null;
  const to = at !== null ? at + step : last !== null ? last + Math.min(step, 0) : -1;
  await listing.load(to, to);
  const photo = listing.tile(to)?.id;
  if (photo && view === shown) go({ photo }, { replace: true });
}

/** @param {number} step */
function turn(step) {
  if (!state.route.view) turning = turning.then(() => turnTo(step)).catch(retryLater);
}

/** @param {number} step */
function moveDown(step) {
  const rows = [...$("#annotations").querySelectorAll("li")];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.min(Math.max(at + step, 0), rows.length - 1)]?.querySelector("button")?.focus();
}

const pointedAt = () =>
  document.activeElement?.closest("[data-concept]")?.getAttribute("data-concept") ??
  explainedConcept();

export const viewerKeys = {
  Escape: () => (state.route.why && state.route.why !== state.route.q ? explain("") : closePhoto()),
  ArrowLeft: () => turn(-1),
  ArrowRight: () => turn(1),
  ArrowUp: () => moveDown(-1),
  ArrowDown: () => moveDown(1),
  "Alt+KeyC": () => actions.judge("confirm", pointedAt()),
  "Alt+KeyX": () => actions.judge("reject", pointedAt()),
  "Alt+KeyR": () => ($("#show-regions").ariaPressed = String(!viewer.classList.toggle("plain"))),
  // With no cut-off, there are always nearest photos.
  "Alt+KeyM": () => go({ ...searchFor(`like:${state.route.photo}`), truth: "0" }),
};

function ask() {
  explain(asked.value.trim());
  asked.select();
}

watch(
  ({ route }) => [route.photo],
  ({ route: { photo } }) => {
    const focused = document.activeElement;
    [viewer.hidden, $("#page").inert] = [!photo, Boolean(photo)];
    if (photo && !shown) opener = focused;
    if (photo) open(photo);
    else if (shown) close();
  },
);
watch(
  ({ route, version }) => [route.photo, version],
  () =>
    shown &&
    load(shown).catch((error) => {
      retryLater(error);
      if (error instanceof Refusal) closePhoto();
    }),
);
watch(
  ({ route, version }) => [route.photo, route.why, version],
  () => shown && busy(loadWhy(shown)).catch(retryLater),
);
watch(
  ({ route, listing }) => [route.photo, listing],
  () => shown && (shown.place = current(state)?.indexOf(shown.id) ?? shown.place),
);
watch(({ vocabulary }) => [vocabulary], draw);
watch(
  ({ route }) => [route.why],
  () => (viewer.scrollTop = 0), // On a phone, the explanation is above the list.
);
complete(asked, suggestTerms, ask);
$("#ask").addEventListener("submit", (event) => (event.preventDefault(), ask()));
$("#back").addEventListener("click", closePhoto);
$("#previous").addEventListener("click", viewerKeys.ArrowLeft);
$("#next").addEventListener("click", viewerKeys.ArrowRight);
$("#show-regions").addEventListener("click", viewerKeys["Alt+KeyR"]);
$("#more-like").addEventListener("click", viewerKeys["Alt+KeyM"]);
$("#download").addEventListener("click", () => download([state.route.photo]));
addEventListener("resize", draw);
