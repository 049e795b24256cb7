// What a text box offers as it is typed in: concepts, and in a query all its other words too.

import { state } from "./store.js";
import { number } from "./text.js";
import { asTerm, filter, matches, matchingConcepts } from "./vocabulary.js";

const MOST = 8;
const LONGEST_NAME = 4;
const SPATIAL = ["above", "below", "left of", "right of", "next to", "on"];
const JOINERS = [
  ["and", "both"],
  ["or", "either"],
  ["without", "but not"],
  ...SPATIAL.map((word) => [word, "in the photo"]),
];
const OPENERS = [
  ["not", "anything but"],
  ["at least", "a number of things"],
];
const FILTER_HINTS = new Map([
  ["taken", "2023, or 2021..2023"],
  ["in", "a folder"],
  ["like", "a photo’s path"],
  ["rating", "4, or 4.."],
  ["type", "photo, video or raw"],
]);

/**
 * @param {{word: Word | OwnWord, as: Spelling}} match
 * @param {string} text
 * @returns {Suggestion}
 */
function suggestion({ word, as }, text) {
  const label = as.text === word.name ? word.name : `${as.text} (${word.name})`;
  const hint = ["key" in word && word.key, word.photos && number(word.photos)];
  return { label, hint: hint.filter(Boolean).join(" · "), text, whole: true };
}

/** @param {Word | OwnWord} word */
const termOf = (word) => ("key" in word ? filter(word.key, word.name) : asTerm(word.name));

/** @param {string} typed */
export const suggestConcepts = (typed) =>
  (typed.trim() ? matchingConcepts(typed) : [])
    .slice(0, MOST)
    .map((match) => suggestion(match, match.word.name));

/**
 * Completes a filter's value, or the longest run of last words that starts a name or an operator.
 * @param {string} query
 */
export function suggestTerms(query) {
  const [, head, key, value] =
    /^(|.*[\s(,])([a-z]+):(?:"(?=[^"]*$)|(?=[^\s"]*$))(.*)$/.exec(query) ?? [];
  if (key) return namesAt(head, value, valuesOf(key));
  if (!query.trim() || query.split('"').length % 2 === 0) return [];
  const cuts = [...query.matchAll(/(?<=^|[\s(,])[^\s(,]/g)]
    .slice(-LONGEST_NAME)
    .map(({ index }) => [query.slice(0, index), query.slice(index)]);
  const found = cuts.map(([before, typed]) => termsAt(before, typed)).find((some) => some.length);
  if (/\s$/.test(query)) return [...(found ?? []).slice(0, 3), ...termsAt(query, "")];
  const [before, typed] = cuts.at(-1) ?? [query, ""];
  return found ?? namesAt(before, typed, allWords(), { misspelt: true });
}

const allWords = () => [...state.vocabulary.own, ...state.vocabulary.concepts.values()];

/** @param {string} key */
const valuesOf = (key) =>
  key === "concept"
    ? [...state.vocabulary.concepts.values()].map((concept) => ({ ...concept, key }))
    : state.vocabulary.own.filter((word) => word.key === key);

/**
 * @param {string} before
 * @param {string} typed
 * @param {(Word | OwnWord)[]} words
 */
const namesAt = (before, typed, words, options = {}) =>
  matches(typed, words, options)
    .slice(0, MOST)
    .map((match) => suggestion(match, before + termOf(match.word)));

/**
 * @param {string} before
 * @param {string} typed
 * @returns {Suggestion[]}
 */
function termsAt(before, typed) {
  const followsTerm =
    /[^\s(,]\s+$/.test(before) &&
    !/(^|[\s(])(and|or|no|not|without|above|below|of|to|on|in|with)\s+$/i.test(before);
  const filters = state.vocabulary.filters.map((key) => [`${key}:`, FILTER_HINTS.get(key) ?? ""]);
  const operators = [...(followsTerm ? JOINERS : []), ...OPENERS, ...(typed ? filters : [])]
    .filter(([word]) => word.startsWith(typed.toLowerCase()))
    .map(([label, hint]) => ({
      label,
      hint,
      text: before + label + (/:$/.test(label) ? "" : " "),
    }));
  const names = typed || !followsTerm ? namesAt(before, typed, allWords()) : [];
  return followsTerm ? [...operators, ...names] : [...names, ...operators];
}
