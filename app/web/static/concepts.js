// The library's concepts: finding them by a few letters, and naming them in a query.

import { get } from "./api.js";

/** By name. Each also has its `children`, and folded `spellings`. */
export let concepts = new Map();

let loading;

export const fold = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[-_\s]+/g, " ")
    .trimStart();

export function loadConcepts({ again = false } = {}) {
  if (again || !loading) loading = get("api/concepts").then(index);
  loading.catch(() => (loading = null));
  return loading;
}

function index(rows) {
  rows.sort((a, b) => b.photos - a.photos || (a.name < b.name ? -1 : 1));
  concepts = new Map(
    rows.map((row) => [
      row.name,
      { ...row, children: [], spellings: [row.name, ...row.synonyms].map(fold) },
    ]),
  );
  for (const concept of concepts.values()) {
    for (const parent of concept.parents) concepts.get(parent)?.children.push(concept);
  }
}

/** Those with a word that starts with the text: exact ones first, then those with most photos. */
export function matching(text) {
  const start = fold(text);
  const rank = ({ spellings, photos }) => {
    if (spellings.includes(start)) return 0;
    return (spellings[0].startsWith(start) ? 1 : 2) + (photos ? 0 : 2);
  };
  return [...concepts.values()]
    .filter(({ spellings }) => spellings.some((one) => ` ${one}`.includes(` ${start}`)))
    .sort((a, b) => rank(a) - rank(b));
}

/** The concept that a whole query names, if it does. */
export function named(query) {
  const text = fold(query.replaceAll('"', "")).trim();
  const spelt = (spelling) =>
    [...concepts.values()].find(({ spellings }) => spellings.includes(spelling));
  return spelt(text) ?? spelt(text.replace(/s$/, ""));
}

export function ancestors(name) {
  const found = new Set(concepts.get(name)?.parents);
  for (const one of found) concepts.get(one)?.parents.forEach((parent) => found.add(parent));
  return found;
}

const OPERATOR = /^(and|or|but|not|without|above|over|below|under|on|beside|near)$/i;

/** In quotes, a name is not read as operators. */
export const asTerm = (name) =>
  /^\p{L}[\p{L}\d -]*$/u.test(name) && !OPERATOR.test(name) ? name : `"${name}"`;

export function narrowed(query, name) {
  if (!query.trim()) return asTerm(name);
  return `${/\bor\b|\|/i.test(query) ? `(${query})` : query} and ${asTerm(name)}`;
}
