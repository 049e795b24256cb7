// The hierarchy of concepts, with photo counts. A concept appears under each of its parents.
// @ts-nocheck

import { $, fill, html, icon } from "../core/dom.js";
import { go } from "../core/route.js";
import { state } from "../core/store.js";
import { number } from "../core/text.js";
import { ancestors, matchingConcepts } from "../core/vocabulary.js";

const MOST_FOUND = 200;

const tree = $("#tree");
/** A row's key is the names from its root down to it, a line each. */
const opened = new Set();
let cursor = null;

const keyOf = (names) => names.join("\n");

function drawTree() {
  const text = $("#filter").value.trim();
  const all = [...state.vocabulary.concepts.values()];
  const filtering = $("#with-photos").checked && all.some(({ photos }) => photos);
  const chosen = ancestors(state.route.concept).add(state.route.concept);
  const wanted = ({ name, photos, origin }) =>
    !filtering || photos > 0 || origin === "user" || chosen.has(name);
  const roots = text
    ? matchingConcepts(text)
        .slice(0, MOST_FOUND)
        .map(({ word }) => word)
    : all.filter((one) => !one.parents.length && wanted(one));
  const hadFocus = tree.contains(document.activeElement);
  fill(
    tree,
    roots.map((root) => rows(root, [], wanted)),
  );
  [tree.hidden, $("#no-concept").hidden] = [!roots.length, roots.length > 0];
  if (!roots.length) return;
  const row = [...tree.children].find((one) => one.dataset.key === cursor) ?? tree.firstChild;
  row.tabIndex = 0;
  if (hadFocus) row.focus();
}

/** Opens the way from a root down to a concept, unless it is in sight. */
export function reveal(name) {
  const { concepts } = state.vocabulary;
  if (!concepts.has(name) || cursor?.split("\n").at(-1) === name) return drawTree();
  const path = [name];
  for (let parent; (parent = concepts.get(path[0])?.parents[0]) && !path.includes(parent);)
    path.unshift(parent);
  path.forEach((_, index) => opened.add(keyOf(path.slice(0, index + 1))));
  cursor = keyOf(path);
  drawTree();
  tree.scrollTop = tree.querySelector("[tabindex='0']")?.offsetTop - tree.clientHeight / 2;
}

function rows(concept, above, wanted) {
  const path = [...above, concept.name];
  const [key, children] = [
    keyOf(path),
    concept.children.filter((child) => wanted(child) && !path.includes(child.name)),
  ];
  const attributes = {
    role: "treeitem",
    tabindex: -1,
    style: { "--depth": above.length },
    "data-key": key,
    "aria-level": path.length,
    "aria-selected": concept.name === state.route.concept,
    "aria-expanded": children.length ? opened.has(key) : null,
    onclick: ({ target }) =>
      target.closest(".twisty") && children.length ? toggle(key) : choose(key),
  };
  return [
    html(
      "div",
      attributes,
      html("span", { class: "twisty" }, children.length > 0 && icon("right")),
      html("span", {}, concept.name),
      html("small", {}, concept.photos > 0 && number(concept.photos)),
    ),
    opened.has(key) && children.map((child) => rows(child, path, wanted)),
  ];
}

function toggle(key) {
  if (!opened.delete(key)) opened.add(key);
  cursor = key;
  drawTree();
}

function choose(key) {
  opened.add((cursor = key));
  go({ concept: key.split("\n").at(-1) });
}

function moveTo(key) {
  cursor = key || cursor;
  drawTree();
}

tree.addEventListener("keydown", (event) => {
  const {
    dataset: { key },
    ariaExpanded,
    previousSibling,
    nextSibling,
  } = event.target;
  const action = {
    ArrowUp: () => moveTo(previousSibling?.dataset.key),
    ArrowDown: () => moveTo(nextSibling?.dataset.key),
    ArrowRight: () =>
      ariaExpanded === "false" ? toggle(key) : ariaExpanded && moveTo(nextSibling.dataset.key),
    ArrowLeft: () =>
      ariaExpanded === "true" ? toggle(key) : moveTo(keyOf(key.split("\n").slice(0, -1))),
    Home: () => moveTo(tree.firstChild.dataset.key),
    End: () => moveTo(tree.lastChild.dataset.key),
    Enter: () => choose(key),
    " ": () => choose(key),
  }[event.key];
  if (!key || !action || event.altKey) return;
  event.preventDefault();
  action();
});
$("#filter").addEventListener("input", drawTree);
$("#with-photos").addEventListener("change", drawTree);
