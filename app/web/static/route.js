// The address is the page's state, so that Back, reloading and links all work.

import { html } from "./dom.js";

/** The truth from which people see an annotation. */
export const SHOWN_FROM = 0.5;

export const HOME = {
  view: "",
  q: "",
  truth: String(SHOWN_FROM),
  sort: "truth",
  photo: "",
  why: "",
  concept: "",
};

export function route() {
  const given = new URLSearchParams(location.search);
  return Object.fromEntries(
    Object.entries(HOME).map(([key, usual]) => [key, given.get(key) ?? usual]),
  );
}

export function address(changes) {
  const unusual = Object.entries({ ...route(), ...changes }).filter(
    ([key, value]) => value !== HOME[key],
  );
  return location.pathname + (unusual.length ? `?${new URLSearchParams(unusual)}` : "");
}

export function go(changes, { replace = false } = {}) {
  const target = address(changes);
  const stays = replace || target === location.pathname + location.search;
  history[stays ? "replaceState" : "pushState"](null, "", target);
  dispatchEvent(new Event("route"));
}

/** The changes that show a query's results. */
export const searchFor = (q) => ({ view: "", q, photo: "", why: "", concept: "" });

/** A click listener for a link, which leaves to the browser a click that asks for a new tab. */
export const follow = (action) => (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  action();
};

export const link = (changes, attributes, ...children) =>
  html(
    "a",
    { href: address(changes), onclick: follow(() => go(changes)), ...attributes },
    children,
  );
