// One photo: its regions, its annotations, and why it has each.

import { listAnnotations, verdictButtons } from "./annotations.js";
import { busy, get, latestOnly, report, thumbnail, wasAborted } from "./api.js";
import { change } from "./changes.js";
import { complete, suggestConcepts } from "./completion.js";
import { asTerm } from "./concepts.js";
import { $, day, decimal, fill, html, icon, setStyle } from "./dom.js";
import { drawNet, isEntry } from "./net.js";
import { drawObjects, drawRegions, regionsOf } from "./regions.js";
import { SHOWN_FROM, go, link, route, searchFor } from "./route.js";
import { grid, loadMore } from "./search.js";

const viewer = $("#viewer");
const [photoSignal, whySignal] = [latestOnly(), latestOnly()];
const actions = { explain: (concept) => explain(concept === route().why ? "" : concept), judge };
/** The photo that is open: its `id`, and as they arrive its `photo`, `outlines` and `explained`. */
let shown = null;

const place = (id) => grid.tiles.findIndex((tile) => tile.id === id);

const explain = (why) => go({ why }, { replace: true });

export async function showViewer({ again = false } = {}) {
  const { photo: id } = route();
  const left = shown?.id;
  viewer.hidden = !id;
  $("#page").inert = Boolean(id);
  if (!id) {
    shown = null;
    if (left) grid.focus(place(left) < 0 ? undefined : place(left));
    return;
  }
  if (id !== left) open(id);
  const view = shown;
  try {
    if (id !== left || again) view.loaded = load(view);
    await view.loaded;
    if (view === shown) await showWhy(view);
  } catch (error) {
    if (wasAborted(error) || view !== shown) return;
    report(error);
    if (!view.photo) close();
    else if (route().why) explain("");
  }
}

function open(id) {
  const tile = grid.tiles[place(id)];
  shown = { id, outlines: [], overlay: html("div", { id: "overlay" }) };
  const large = html("img", {
    src: `photos/${encodeURIComponent(id)}/large`,
    alt: "",
    onerror: () => large.remove(),
  });
  const small = html("img", {
    src: thumbnail(encodeURIComponent(id)),
    alt: "",
    onerror: () => small.remove(),
  });
  fill($("#frame"), small, large, shown.overlay);
  if (tile) showFacts(tile);
  for (const part of ["#annotations", "#paths"]) fill($(part));
  $("#why").hidden = true;
  if (!viewer.contains(document.activeElement)) viewer.focus();
  viewer.scrollTop = 0;
}

function showFacts({ name, width, height, taken, missing }) {
  setStyle($("#frame"), { "--ratio": width / height, "--width": `${width}px` });
  fill($("#photo-name"), name);
  const time = taken && `${day(taken)}, ${taken.slice(11, 16)}`;
  fill(
    $("#photo-facts"),
    [`${width} × ${height}`, time, missing && "the file is missing"].filter(Boolean).join(" · "),
  );
}

async function load(view) {
  const [signal, base] = [photoSignal(), `photos/${encodeURIComponent(view.id)}`];
  const photo = (view.photo = await busy(get(`${base}/annotations`, {}, signal)));
  if (view !== shown) return;
  showFacts({ ...photo, name: photo.path.split(/[\\/]/).at(-1) });
  keepingFocus(() => fill($("#annotations"), listAnnotations(photo, actions)));
  fill(
    $("#paths"),
    html("h3", {}, photo.paths.length > 1 ? "Files" : "File"),
    photo.paths.map((path) => html("p", {}, path)),
  );
  get(`${base}/outlines`, {}, signal).then(
    (outlines) => showRegions(Object.assign(view, { outlines })),
    (error) => photo.missing || report(error),
  );
}

/** Redrawing must not throw a keyboard's user back to the start. */
function keepingFocus(redraw) {
  const focused = document.activeElement;
  const concept = focused.closest("[data-concept]")?.dataset.concept;
  redraw();
  if (!focused.isConnected) (rowOf(concept)?.firstChild ?? viewer).focus({ preventScroll: true });
}

const rows = () => [...$("#annotations").querySelectorAll("li")];

const rowOf = (concept) => rows().find((row) => row.dataset.concept === concept);

async function showWhy(view) {
  const [{ why }, signal] = [route(), whySignal()];
  const mark = (concept) =>
    rows().forEach((row) => (row.firstChild.ariaExpanded = row.dataset.concept === concept));
  const before = view.explained?.concept;
  mark(why);
  view.explained = why
    ? await busy(get(`photos/${view.id}/explanation`, { concept: why }, signal))
    : null;
  if (view !== shown) return;
  mark(view.explained?.concept);
  keepingFocus(() => drawWhy(view));
  showRegions(view);
  if (why && view.explained.concept !== before) viewer.scrollTop = 0; // On a phone, the net is above the list.
}

function drawWhy({ photo, explained }) {
  const panel = $("#why");
  panel.hidden = !explained;
  if (!explained) return fill(panel);
  const { concept, truth, steps, missing, stale } = explained;
  const drawing = html("div", { class: "drawing" });
  fill(
    panel,
    html(
      "header",
      { "data-concept": concept },
      html(
        "h3",
        {},
        truth < SHOWN_FROM ? "Why not " : "Why ",
        link(searchFor(asTerm(concept)), { title: "Search for it" }, concept),
        "?",
        html("small", {}, decimal(truth)),
      ),
      verdictButtons(photo, concept, actions, { worded: true }),
      html(
        "button",
        { class: "quiet", title: "Close the explanation (Esc)", onclick: () => explain("") },
        icon("close"),
      ),
    ),
    missing.length > 0 &&
      html(
        "ul",
        {},
        missing.map((reason) => html("li", {}, reason)),
      ),
    stale &&
      html(
        "p",
        { class: "error" },
        "Searches use an older truth, as the knowledge has changed. Run “petrilens infer”.",
      ),
    steps.length > 0 && drawing,
  );
  if (steps.length) fill(drawing, drawNet(explained, drawing.clientWidth));
}

function showRegions({ photo, outlines, explained, overlay }) {
  const entries = explained?.steps.filter(isEntry) ?? [];
  const lit = [
    ...entries.flatMap(({ region }) => region ?? []),
    ...regionsOf(
      photo,
      entries.map(({ output }) => output),
    ),
  ];
  const boxes = entries.flatMap(({ box }) => (box ? [box] : []));
  fill(overlay, [drawRegions(photo, outlines, lit, explain), drawObjects(photo, boxes, explain)]);
}

function judge(action, concept) {
  const given = action === "confirm" ? shown.photo.confirmed : shown.photo.rejected;
  if (concept && !given.includes(concept))
    change(action, { concept, photos: [shown.id] }).catch(report);
}

/** A photo that a correction took out of the results still knows its neighbours. */
let lastPlace = 0;

async function turn(step) {
  const at = place(shown.id);
  const to = at >= 0 ? at + step : lastPlace + Math.min(step, 0);
  if (to >= grid.tiles.length) await loadMore();
  if (shown && grid.tiles[to]) go({ photo: grid.tiles[to].id }, { replace: true });
}

function moveDown(step) {
  const all = rows();
  const at = all.findIndex((row) => row.contains(document.activeElement));
  all[Math.min(Math.max(at + step, 0), all.length - 1)]?.firstChild.focus();
}

const close = () => go({ photo: "", why: "" }, { replace: true });

const pointedAt = () =>
  document.activeElement.closest("[data-concept]")?.dataset.concept ?? shown.explained?.concept;

export const viewerKeys = {
  Escape: () => (route().why ? explain("") : close()),
  ArrowLeft: () => turn(-1),
  ArrowRight: () => turn(1),
  ArrowUp: () => moveDown(-1),
  ArrowDown: () => moveDown(1),
  c: () => shown.photo && judge("confirm", pointedAt()),
  x: () => shown.photo && judge("reject", pointedAt()),
  r: () => ($("#show-regions").ariaPressed = !viewer.classList.toggle("plain")),
  m: () => go({ ...searchFor(`like:${shown.id}`), sort: "truth" }),
};

const asked = $("#ask input");

function ask() {
  explain(asked.value.trim());
  asked.value = "";
  viewer.focus();
}

complete(asked, suggestConcepts, ask);
$("#ask").addEventListener("submit", (event) => {
  event.preventDefault();
  ask();
});
$("#back").addEventListener("click", close);
$("#previous").addEventListener("click", viewerKeys.ArrowLeft);
$("#next").addEventListener("click", viewerKeys.ArrowRight);
$("#show-regions").addEventListener("click", viewerKeys.r);
$("#more-like").addEventListener("click", viewerKeys.m);
addEventListener("changed", () => shown && place(shown.id) >= 0 && (lastPlace = place(shown.id)));
addEventListener("resize", () => shown?.explained && keepingFocus(() => drawWhy(shown)));
