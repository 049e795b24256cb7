// The search box, its results, and what can be done with those that are selected.

import { busy, get, latestOnly, report, wasAborted } from "./api.js";
import { change } from "./changes.js";
import { complete, suggestConcepts, suggestTerms } from "./completion.js";
import { ancestors, loadConcepts, named, narrowed } from "./concepts.js";
import { $, count, decimal, fill, html, number } from "./dom.js";
import { Grid } from "./grid.js";
import { go, link, route, searchFor } from "./route.js";

const FIRST_PAGE = 100;
const MOST_RELATED = 20;
const SLIDER_MILLISECONDS = 150;

const nextSignal = latestOnly();
/** The search that is shown: its parameters, how far it was read, and whether there is more. */
let current = null;
let sliding;

export const grid = new Grid($("#grid"), { onNearEnd: () => loadMore(), onSelect: showSelection });

export const isEmpty = () => !$("#empty").hidden;

/** `again` reads the same search anew, and keeps the place in it. */
export async function showSearch({ again = false } = {}) {
  const { q, truth, sort } = route();
  const key = JSON.stringify([q, truth, sort]);
  const inPlace = key === current?.key;
  if (inPlace && !again) return;
  if (q !== current?.parameters.q) $("#query").value = q;
  const stop = inPlace ? current.read : FIRST_PAGE;
  const search = (current = {
    key,
    parameters: { q, truth, sort },
    signal: nextSignal(),
    read: stop,
  });
  showControls(search.parameters);
  try {
    const page = await busy(get("api/search", { ...search.parameters, stop }, search.signal));
    search.more = page.more;
    showOutcome(page);
    await grid.show(page.tiles, { ranked: Boolean(q), inPlace });
    showSummary(search).catch(report);
  } catch (error) {
    if (wasAborted(error)) return;
    showOutcome({ tiles: [], notes: [] }, error);
    grid.show([], {});
  }
}

/** Reads as much again, or all the rest. */
export function loadMore({ all = false } = {}) {
  const search = current;
  if (!search?.more) return Promise.resolve();
  if (search.loading) return all ? search.loading.then(() => loadMore({ all })) : search.loading;
  const stop = all ? 1e9 : search.read * 2;
  search.loading = get(
    "api/search",
    { ...search.parameters, start: search.read, stop },
    search.signal,
  ).then(
    (page) => {
      Object.assign(search, { read: stop, more: page.more, loading: null });
      grid.append(page.tiles);
    },
    (error) => {
      search.more = false;
      report(error);
    },
  );
  return search.loading;
}

function showControls({ q, truth, sort }) {
  $("#ranking").hidden = !q;
  $("#sort").value = sort;
  if (!sliding) $("#truth").value = truth;
  fill($("#truth-value"), decimal($("#truth").valueAsNumber));
}

function showOutcome({ tiles, notes, more, empty }, error) {
  $("#empty").hidden = !empty;
  $("#toolbar").hidden = Boolean(empty);
  $("#nothing").hidden = Boolean(empty || error || tiles.length);
  $("#related").hidden = !tiles.length;
  $("#related").inert = true; // Until they are those of these results.
  fill(
    $("#count"),
    !error && (more ? `${number(tiles.length)}+ photos` : count(tiles.length, "photo")),
  );
  fill(
    $("#notes"),
    notes.map((note) => html("p", {}, note)),
    error && html("p", { class: "error" }, error.message),
  );
}

async function showSummary({ parameters: { q, truth }, signal }) {
  const [{ total, counted, related }] = await Promise.all([
    get("api/summary", { q, truth }, signal),
    loadConcepts(),
  ]);
  signal.throwIfAborted();
  fill($("#count"), count(total, "photo"));
  const narrowing = related
    .filter(([, photos]) => photos < counted)
    .map(([name, photos]) => ({ name, photos, above: ancestors(name) }));
  const distinct = narrowing.filter(
    ({ name, photos }) => !narrowing.some((kind) => kind.photos === photos && kind.above.has(name)),
  );
  fill(
    $("#related"),
    distinct
      .slice(0, MOST_RELATED)
      .map(({ name, photos }) =>
        link(
          searchFor(narrowed(q, name)),
          { class: "chip" },
          name,
          html("small", {}, number(photos) + (counted < total ? "+" : "")),
        ),
      ),
  );
  Object.assign($("#related"), { inert: false, scrollLeft: 0 });
}

function showSelection() {
  const { size } = grid.selected;
  if (size && $("#selection").hidden) $("#verdict-concept").value = named(route().q)?.name ?? "";
  $("#selection").hidden = !size;
  fill($("#selected"), `${number(size)} selected`);
}

export async function selectAll() {
  const search = current;
  await busy(loadMore({ all: true }));
  if (search === current) grid.select(grid.tiles.map(({ id }) => id));
}

export function selectNone() {
  if ($("#selection").contains(document.activeElement)) grid.focus();
  grid.select([]);
}

function judge(action) {
  const concept = $("#verdict-concept").value.trim();
  if (concept) change(action, { concept, photos: [...grid.selected] }).then(selectNone, report);
  else $("#verdict-concept").focus();
}

function submit() {
  const q = $("#query").value.trim();
  const same = q === current?.parameters.q;
  go(searchFor(q));
  if (same) showSearch({ again: true });
}

complete($("#query"), suggestTerms, submit);
complete($("#verdict-concept"), suggestConcepts);
$("#search").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
$("#query").addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" || route().view) return;
  event.preventDefault();
  grid.focus();
});
$("#truth").addEventListener("input", ({ target }) => {
  fill($("#truth-value"), decimal(target.valueAsNumber));
  clearTimeout(sliding);
  sliding = setTimeout(() => {
    sliding = null;
    go({ truth: target.value }, { replace: true });
  }, SLIDER_MILLISECONDS);
});
$("#sort").addEventListener("change", ({ target }) =>
  go({ sort: target.value }, { replace: true }),
);
$("#weaker").addEventListener("click", () => go({ truth: "0" }));
$("#select-all").addEventListener("click", selectAll);
$("#select-none").addEventListener("click", selectNone);
$("#confirm-all").addEventListener("click", () => judge("confirm"));
$("#reject-all").addEventListener("click", () => judge("reject"));
