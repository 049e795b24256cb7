// Running the search in the address, and the controls above its results.

import { Refusal, busy, get, latestOnly, retryLater, thumbnailsShown } from "../core/api.js";
import { complete } from "../core/completion.js";
import { $, fill, html } from "../core/dom.js";
import { go, refined, searchFor, searchOf } from "../core/route.js";
import { state, update, watch } from "../core/store.js";
import { suggestTerms } from "../core/suggestions.js";
import { count, decimal, number } from "../core/text.js";
import { focusGrid } from "./grid.js";
import { Listing, current } from "./listing.js";

/** How many tiles before and after the place are fetched before a listing is shown. */
const AROUND = { before: 30, after: 90 };

const box = $("#query", HTMLInputElement);
const slider = $("#truth", HTMLInputElement);
const order = $("#sort", HTMLSelectElement);
const nextSignal = latestOnly();

/** A new search shows its first page before the rest is known. One that is shown stays in place. */
async function load() {
  const [search, signal, shown] = [searchOf(state.route), nextSignal(), current(state)];

  async function read(/** @type {boolean} */ whole) {
    const [at] = state.route.at.split(".");
    /** @type {Overview} */
    const overview = await get("api/results", { ...search, whole, at }, signal);
    const listing = new Listing(search, overview, signal);
    const place = overview.at ?? current(state)?.indexOf(at) ?? 0;
    await listing.load(place - AROUND.before, place + AROUND.after);
    signal.throwIfAborted();
    update({ listing, refusal: "" });
    return overview.whole;
  }

  try {
    if (!shown?.total && (await busy(read(Boolean(state.route.at))))) return;
    await thumbnailsShown();
    await read(true);
  } catch (error) {
    if (error instanceof Refusal) update({ listing: null, refusal: error.message });
    else retryLater(error);
  }
}

/** @param {State} state */
function showOutcome({ listing, refusal }) {
  const { whole = true, empty = false, notes = [] } = listing?.overview ?? {};
  document.body.classList.toggle("empty", empty);
  const total =
    listing && (whole ? count(listing.total, "photo") : `${number(listing.total)}+ photos`);
  fill($("#count"), total ?? "Photos");
  fill(
    $("#notes"),
    notes.map((note) => html("p", {}, note)),
    refusal && html("p", { class: "error" }, refusal),
  );
}

const showTruth = () => fill($("#truth-value"), decimal(slider.valueAsNumber));

function submit() {
  go(searchFor(box.value.trim()));
}

export function focusSearch() {
  if (state.route.photo) go({ photo: "", why: "" });
  box.focus();
  box.select();
}

watch(({ route, version }) => [route.q, route.truth, route.sort, version], load);
watch(({ listing, refusal }) => [listing, refusal], showOutcome);
watch(
  ({ route }) => [route.q, route.truth, route.sort],
  ({ route }) => {
    [box.value, slider.value, order.value] = [route.q, route.truth, route.sort];
    $("#ranking").hidden = !route.q;
    showTruth();
  },
);

complete(box, suggestTerms, submit);
$("#search").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
box.addEventListener("input", () => box.value || !state.route.q || submit());
box.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" || state.route.view) return;
  event.preventDefault();
  focusGrid();
});
slider.addEventListener("input", showTruth);
slider.addEventListener("change", () => go(refined({ truth: slider.value }), { replace: true }));
order.addEventListener("change", () => go(refined({ sort: order.value }), { replace: true }));
