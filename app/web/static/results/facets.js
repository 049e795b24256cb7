// What the results can be narrowed by, with the number of photos that a click gives.

import { get, latestOnly, post, retryLater, thumbnailsShown } from "../core/api.js";
import { $, button, html, refill } from "../core/dom.js";
import { isSameSearch, link, refined, searchFor } from "../core/route.js";
import { HOME, state, watch, when } from "../core/store.js";
import { counted } from "../core/text.js";
import { ancestors, asTerm, filter } from "../core/vocabulary.js";

/** @typedef {{name: string, q: string, count?: Count}} Choice */

const TITLES = {
  concept: "Concepts",
  person: "People",
  location: "Locations",
  camera: "Cameras",
  type: "Types",
  keyword: "Keywords",
};
const [FIRST_SHOWN, MOST_SHOWN, MOST_CONCEPTS] = [6, 300, 12];

const panel = $("#facets", HTMLDetailsElement);
const wide = matchMedia("(min-width: 1000px)");
const [nextSignal, savedSignal] = [latestOnly(), latestOnly()];
const unfolded = new Set();
/** @type {{search: Search, choices: Record<string, Choice[]>} | null} */
let shown = null;
/** @type {Choice[]} */
let saved = [];

/** @param {State} state */
async function load({ listing }) {
  const signal = nextSignal();
  if (!listing || (shown && !isSameSearch(shown.search, listing.search))) shown = null;
  draw();
  if (!listing?.overview.whole || !panel.open) return;
  await thumbnailsShown();
  const { search, overview } = listing;
  const narrowed = (/** @type {string} */ term) => [...overview.parts, term].join(" and ");
  /** @type {{facets: Facets, related: [string, number][], sampled: number}} */
  const { facets, related, sampled } = await get("api/facets", listing.parameters, signal);
  /** @type {Record<string, Choice[]>} */
  const choices = {};
  for (const [key, values] of Object.entries(facets)) {
    choices[key] = values
      .map(([name, photos]) => ({
        name,
        q: narrowed(filter(key, name)),
        count: { photos, more: false },
      }))
      .slice(0, MOST_SHOWN);
  }
  await when(({ vocabulary }) => vocabulary.concepts.size);
  signal.throwIfAborted();
  /** @type {Choice[]} */
  const offered = telling(related, sampled).map((name) => ({ name, q: narrowed(asTerm(name)) }));
  choices.concept = shown?.choices.concept ?? offered;
  shown = { search, choices };
  draw();

  await addCounts(offered, search.truth, signal);
  choices.concept = offered.filter(({ count }) => count?.photos);
  draw();
}

/** @param {State} state */
async function loadSaved({ vocabulary }) {
  const before = new Map(saved.map(({ name, count }) => [name, count]));
  saved = [...vocabulary.concepts.values()]
    .filter(({ query }) => query)
    .map(({ name }) => ({ name, q: asTerm(name), count: before.get(name) }));
  draw();
  await addCounts(saved, HOME.truth, savedSignal());
}

/**
 * Truths multiply and a RAW joins its JPEG, so a count is only known by running the search.
 * They are asked one by one, so that the server stops when the user moves on.
 * @param {Choice[]} choices
 * @param {string} truth
 * @param {AbortSignal} signal
 */
async function addCounts(choices, truth, signal) {
  for (const choice of choices) {
    [choice.count] = await post("api/counts", { queries: [choice.q], truth }, signal);
    draw();
  }
}

/**
 * The concepts that not all results have, without those that a kind of theirs says better.
 * @param {[string, number][]} related
 * @param {number} sampled
 */
function telling(related, sampled) {
  const narrowing = related
    .filter(([, photos]) => photos < sampled)
    .map(([name, photos]) => ({ name, photos, above: ancestors(name) }));
  return narrowing
    .filter(
      (one) => !narrowing.some((kind) => kind.photos === one.photos && kind.above.has(one.name)),
    )
    .slice(0, MOST_CONCEPTS)
    .map(({ name }) => name);
}

/**
 * @param {Partial<Route>} route
 * @param {string} name
 * @param {Count} [count]
 */
const item = (route, name, count) =>
  html(
    "li",
    {},
    link(
      route,
      { "data-key": route.q },
      html("span", {}, name),
      html("small", {}, count && counted(count)),
    ),
  );

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
function group(title, items, most = FIRST_SHOWN) {
  const isFolded = items.length > most && !unfolded.has(title);
  const unfold = () => (unfolded.add(title), draw());
  return (
    items.length > 0 &&
    html(
      "section",
      { "aria-label": title },
      html("h2", {}, title),
      html("ul", {}, isFolded ? items.slice(0, most) : items),
      isFolded && button(`${items.length - most} more`, unfold, { class: "link" }),
    )
  );
}

function draw() {
  refill(
    $("#facet-groups"),
    group(
      "Saved searches",
      saved.map(({ name, q, count }) => item(searchFor(q), name, count)),
    ),
    Object.entries(TITLES).map(([key, title]) =>
      group(
        title,
        (shown?.choices[key] ?? []).map(({ name, q, count }) => item(refined({ q }), name, count)),
        key === "concept" ? MOST_CONCEPTS : FIRST_SHOWN,
      ),
    ),
  );
}

const reload = () => load(state).catch(retryLater);
const fit = () => (panel.open = wide.matches);

fit();
wide.addEventListener("change", fit);
panel.addEventListener("toggle", reload);
watch(({ listing }) => [listing], reload);
watch(
  ({ vocabulary }) => [vocabulary],
  (state) => loadSaved(state).catch(retryLater),
);
