// The address holds what Back, reloading and links must restore.

import { html } from "./dom.js";
import { HOME, state, update } from "./store.js";

/** The truth from which people see an annotation. */
export const SHOWN_FROM = Number(HOME.truth);

const KEYS = /** @type {(keyof Route)[]} */ (Object.keys(HOME));

function read() {
  const given = new URLSearchParams(location.search);
  const route = { ...HOME };
  for (const key of KEYS) route[key] = given.get(key) ?? HOME[key];
  update({ route });
}

/** @param {Partial<Route>} changes */
export function address(changes) {
  const route = { ...state.route, ...changes };
  const unusual = KEYS.filter((key) => route[key] !== HOME[key]).map((key) => [key, route[key]]);
  return location.pathname + (unusual.length ? `?${new URLSearchParams(unusual)}` : "");
}

/** @param {Partial<Route>} changes */
export function go(changes, { replace = false } = {}) {
  const target = address(changes);
  if (replace || target === location.pathname + location.search)
    history.replaceState(history.state, "", target);
  else history.pushState({ overGrid: isSameBelow(changes) }, "", target);
  read();
}

/**
 * Whether the changes only open a photo over what is shown.
 * @param {Partial<Route>} changes
 */
const isSameBelow = (changes) =>
  !state.route.photo && address({ ...changes, photo: "", why: "" }) === address({});

/** Goes back if the photo was opened from here, so that no dead entry stays in the history. */
export function closePhoto() {
  if (!history.state?.overGrid) return go({ photo: "", why: "" }, { replace: true });
  history.replaceState(null, ""); // A second click must not go back once more.
  history.back();
}

/**
 * The route of a new search, which has the usual cut-off and order.
 * @param {string} q
 */
export const searchFor = (q) => ({ ...HOME, q });

/**
 * The route of the search that is shown, with something changed.
 * @param {Partial<Search>} changes
 */
export const refined = (changes) => ({ ...HOME, ...searchOf(state.route), ...changes });

/** @param {Search} route */
export const searchOf = ({ q, truth, sort }) => ({ q, truth, sort });

/**
 * @param {Search} one
 * @param {Search} other
 */
export const isSameSearch = (one, other) =>
  one.q === other.q && one.truth === other.truth && one.sort === other.sort;

/**
 * A click listener for a link, which leaves to the browser a click that asks for a new tab.
 * @param {Partial<Route>} changes
 */
export const follow = (changes) => (/** @type {MouseEvent} */ event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(changes);
};

/**
 * @param {Partial<Route>} changes
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const link = (changes, attributes, ...children) =>
  html("a", { href: address(changes), onclick: follow(changes), ...attributes }, children);

history.scrollRestoration = "manual";
addEventListener("popstate", read);
read();
