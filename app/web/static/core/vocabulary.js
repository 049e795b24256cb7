// The library's concepts and the user's own words: finding them, and naming them in a query.

import { get, latestOnly, retryLater, thumbnailsShown } from "./api.js";
import { state, update, watch } from "./store.js";

const LEAST_TO_CORRECT = 4;
const LONG_WORD = 8;
const VERSIONS_A_LOAD = 5;

/** @param {string} text */
export const fold = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[-_\s]+/g, " ")
    .trimStart();

/** @param {string[]} texts */
const spelt = (texts) => texts.map((text) => ({ text, folded: fold(text) }));

const nextSignal = latestOnly();

async function load() {
  const signal = nextSignal();
  await thumbnailsShown();
  /** @type {{concepts: ConceptSummary[], plurals: Record<string, string>, filters: string[], own: Facets}} */
  const found = await get("api/vocabulary", {}, signal);
  const plurals = new Map(Object.entries(found.plurals));
  found.concepts.sort((a, b) => b.photos - a.photos || (a.name < b.name ? -1 : 1));
  /** @type {Map<string, Concept>} */
  const concepts = new Map();
  for (const row of found.concepts) {
    const names = [row.name, ...row.synonyms];
    const spellings = spelt([...names, ...names.flatMap((name) => plurals.get(name) ?? [])]);
    concepts.set(row.name, { ...row, children: [], spellings });
  }
  for (const concept of concepts.values())
    for (const parent of concept.parents) concepts.get(parent)?.children.push(concept);
  const own = Object.entries(found.own).flatMap(([key, values]) =>
    values.map(([name, photos]) => ({ key, name, photos, spellings: spelt([name]) })),
  );
  update({ vocabulary: { concepts, own, filters: found.filters } });
}

// It waits for the first results. A running `annotate` changes it little from batch to batch.
watch(
  ({ version, activity, route, listing, refusal, changes }) => [
    activity.length && !route.view ? -Math.ceil(version / VERSIONS_A_LOAD) : version,
    Boolean(listing || refusal),
    changes,
  ],
  ({ listing, refusal }) => (listing || refusal) && load().catch(retryLater),
);

/**
 * The fewest letters to add, drop, change or swap that make `typed` the start of `word`.
 * @param {string} typed
 * @param {string} word
 */
function slips(typed, word) {
  let before = [0];
  let last = Array.from({ length: word.length + 1 }, (_, at) => at);
  for (let i = 1; i <= typed.length; i++) {
    const row = [i];
    for (let j = 1; j <= word.length; j++) {
      const isSwap = i > 1 && typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1];
      const kept = last[j - 1] + Number(typed[i - 1] !== word[j - 1]);
      row[j] = Math.min(kept, last[j] + 1, row[j - 1] + 1, isSwap ? before[j - 2] + 1 : Infinity);
    }
    [before, last] = [last, row];
  }
  return Math.min(...last);
}

/**
 * How well a spelling fits what was typed: 0 for all of it or its plural, and more for less.
 * @param {string} typed
 * @param {string} folded
 */
function distance(typed, folded) {
  if ([folded, `${folded}s`, `${folded}es`].includes(typed)) return 0;
  return folded.startsWith(typed) ? 1 : folded.includes(` ${typed}`) ? 2 : Infinity;
}

/**
 * @param {string} typed
 * @param {string} folded
 */
function misspelling(typed, folded) {
  const most = typed.length < LEAST_TO_CORRECT ? 0 : typed.length < LONG_WORD ? 1 : 2;
  const found = folded.length + most < typed.length ? Infinity : slips(typed, folded);
  return found <= most ? found + Math.abs(folded.length - typed.length) / 100 : Infinity;
}

/**
 * The words that the text starts, the likeliest first; or with `misspelt`, nearly starts.
 * @template {Word} T
 * @param {string} text
 * @param {Iterable<T>} words
 */
export function matches(text, words, { misspelt = false } = {}) {
  const [typed, measure] = [fold(text), misspelt ? misspelling : distance];
  const found = [...words].flatMap((word) => {
    const distances = word.spellings.map(({ folded }) => measure(typed, folded));
    const least = Math.min(...distances);
    const rank = least && least + (word.photos ? 0 : 2);
    return least < Infinity ? [{ word, as: word.spellings[distances.indexOf(least)], rank }] : [];
  });
  return found.sort((a, b) => a.rank - b.rank || b.word.photos - a.word.photos);
}

/**
 * The concepts that the text starts, or if there are none, nearly starts.
 * @param {string} text
 */
export function matchingConcepts(text) {
  const concepts = [...state.vocabulary.concepts.values()];
  const found = matches(text, concepts);
  return found.length ? found : matches(text, concepts, { misspelt: true });
}

/**
 * The concept that a query names, if it is nothing else.
 * @param {string} query
 */
export function named(query) {
  const text = query.replace(/^concept:/, "").replace(/^"(.*)"$/, "$1");
  const [best] = text ? matches(text, state.vocabulary.concepts.values()) : [];
  return state.vocabulary.concepts.get(text) ?? (best?.rank === 0 ? best.word : undefined);
}

/** @param {string} name */
export function ancestors(name) {
  const { concepts } = state.vocabulary;
  const found = new Set(concepts.get(name)?.parents);
  for (const one of found) concepts.get(one)?.parents.forEach((parent) => found.add(parent));
  return found;
}

const OPERATOR = /^(and|or|but|no|not|without|above|over|below|under|on|beside|near)$/i;

/**
 * @param {string} key
 * @param {string} value
 */
export const filter = (key, value) =>
  `${key}:${/^[\p{L}\d]+$/u.test(value) ? value : `"${value.replace(/["“”„]/g, "$&$&")}"`}`;

/**
 * A query for a concept alone: its name, unless that could be read as something else.
 * @param {string} name
 */
export function asTerm(name) {
  const isOwn = matches(name, state.vocabulary.own)[0]?.rank === 0;
  const isPlain = /^\p{L}[\p{L}\d -]*$/u.test(name) && !OPERATOR.test(name);
  return isPlain && !isOwn ? name : filter("concept", name);
}
