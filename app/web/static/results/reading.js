// The query as it was read, in parts that can be changed or removed, and which part emptied it.

import { latestOnly, post, retryLater } from "../core/api.js";
import { complete } from "../core/completion.js";
import { $, button, fill, html, iconButton, refill } from "../core/dom.js";
import { go, link, refined } from "../core/route.js";
import { state, watch } from "../core/store.js";
import { suggestTerms } from "../core/suggestions.js";
import { counted } from "../core/text.js";
import { named } from "../core/vocabulary.js";
import { teach } from "../teaching/dialog.js";

const MOST_PARTS_TRIED = 12;

const [reading, nothing] = [$("#reading"), $("#nothing")];
const nextSignal = latestOnly();

/**
 * The query with one part replaced, or with no `text` left out.
 * @param {string[]} parts
 * @param {number} at
 */
function edited(parts, at, text = "") {
  const needsBrackets = parts.length > 1 && /\bor\b|\|/i.test(text);
  return parts
    .with(at, needsBrackets ? `(${text})` : text)
    .filter(Boolean)
    .join(" and ");
}

/** @param {string} part */
const labelOf = (part) => part.replace(/^like:"?[0-9a-f]{32}"?$/, "like one photo");

/**
 * @param {string} part
 * @param {number} at
 * @param {string[]} parts
 */
function chip(part, at, parts) {
  const label = labelOf(part);
  /** @type {HTMLElement} */
  const element = html(
    "li",
    { class: "part", "data-part": part },
    button(label, () => edit(element, parts, at), { "aria-label": `Change ${label}` }),
    iconButton("close", `Remove ${label}`, () => go(refined({ q: edited(parts, at) }))),
  );
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string[]} parts
 * @param {number} at
 */
function edit(element, parts, at) {
  const label = `Change ${labelOf(parts[at])}`;
  const input = html("input", { "aria-label": label, "data-key": labelOf(parts[at]) });
  const form = html("form", { class: "field" }, input);
  const submit = () => {
    const q = edited(parts, at, input.value.trim());
    if (input.value === parts[at]) showReading();
    else go(refined({ q }));
  };
  input.value = parts[at];
  fill(element, form);
  complete(input, suggestTerms, submit);
  form.addEventListener("submit", (event) => (event.preventDefault(), submit()));
  input.addEventListener("keydown", (event) => event.key === "Escape" && showReading());
  input.focus();
  input.select();
}

function showReading() {
  const { parts = [], reading: query = "" } = state.listing?.overview ?? {};
  const concept = named(query);
  reading.hidden = !parts.length;
  refill(
    reading,
    html("span", { class: "muted" }, "Read as"),
    html("ul", {}, parts.map(chip)),
    concept
      ? button("Check the least sure", () => go({ review: concept.name, at: "" }), {
          class: "link",
        })
      : button("Save this search", () => teach({ query }), { class: "link", "data-q": query }),
  );
}

/** @param {State} state */
async function explainEmpty({ listing }) {
  const signal = nextSignal();
  nothing.hidden = !listing || listing.total > 0 || listing.overview.empty;
  if (!listing || nothing.hidden) return;
  const parts = listing.overview.parts.slice(0, MOST_PARTS_TRIED);
  const { truth } = listing.search;
  const weaker =
    Number(truth) > 0 &&
    html("p", {}, link(refined({ truth: "0" }), { class: "button" }, "See weaker matches"));
  refill(nothing, html("h2", {}, "No photo matches"), weaker);
  if (parts.length < 2) return;
  const rests = parts.map((_, at) => edited(listing.overview.parts, at));
  /** @type {Count[]} */
  const counts = await post("api/counts", { queries: [...parts, ...rests], truth }, signal);
  const [alone, without] = [counts.slice(0, parts.length), counts.slice(parts.length)];
  const ways = parts.map((part, at) => {
    const text = `Without ${labelOf(part)}: ${counted(without[at])}`;
    return without[at].photos > 0 && link(refined({ q: rests[at] }), { class: "button" }, text);
  });
  refill(
    nothing,
    html("h2", {}, "No photo matches"),
    html("p", {}, blame(parts.map(labelOf), alone)),
    html("p", { class: "ways" }, ways),
    weaker,
  );
}

/**
 * @param {string[]} parts
 * @param {Count[]} alone
 */
function blame(parts, alone) {
  const absent = parts.filter((_, at) => !alone[at].photos).map((part) => `“${part}”`);
  if (absent.length) return `${absent.join(" and ")} emptied it: no photo has that at all.`;
  const rarest = alone.reduce((best, one, at) => (one.photos < alone[best].photos ? at : best), 0);
  return (
    `“${parts[rarest]}” emptied it: it is in the fewest photos (${counted(alone[rarest])}), ` +
    "and none of those is sure enough of the rest."
  );
}

watch(({ listing }) => [listing?.overview.reading], showReading);
watch(
  ({ vocabulary }) => [vocabulary],
  () => reading.querySelector("input") || showReading(),
);
watch(
  ({ listing }) => [listing],
  (state) => explainEmpty(state).catch(retryLater),
);
