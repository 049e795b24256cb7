// Starts the views, and holds the commands and keys that work everywhere.

import "./core/frame.js"; // First, so that a view is visible before it is laid out.
import "./core/intent.js";
import "./knowledge/knowledge.js";
import "./library/activity.js";
import "./library/duplicates.js";
import "./results/facets.js";
import "./results/reading.js";
import "./teaching/review.js";
import { busy, report } from "./core/api.js";
import { $ } from "./core/dom.js";
import { state, update } from "./core/store.js";
import { keepInSync } from "./core/sync.js";
import { addPhotos } from "./library/folders.js";
import { viewerKeys } from "./photo/viewer.js";
import { focusGrid } from "./results/grid.js";
import { selectAll } from "./results/picking.js";
import { focusSearch } from "./results/results.js";
import { selectNone } from "./results/selection.js";
import { redo, undoOwn } from "./teaching/changes.js";
import { teach } from "./teaching/dialog.js";
import { showChanges } from "./teaching/notices.js";

/** @typedef {Record<string, (() => unknown) | undefined>} Actions */

function teachHere() {
  const { view, photo, concept } = state.route;
  if (photo) teach({ photos: [photo] });
  else teach(view ? { isA: concept } : { photos: [...state.selected] });
}

/** @type {Actions} */
const commands = {
  add: addPhotos,
  changes: showChanges,
  teach: teachHere,
  photos: focusGrid,
  help: () => $("#help", HTMLDialogElement).showModal(),
  close: () => $("dialog[open]", HTMLDialogElement).close(),
};

/** A letter alone is never a command: it is typed into the search box, or into "Why not". */
const keys = {
  "/": focusSearch,
  "?": commands.help,
  "Control+z": undoOwn,
  "Control+Z": redo,
  "Alt+KeyT": teachHere,
};
const resultKeys = {
  Escape: selectNone,
  "Control+a": () => busy(selectAll()).catch(report),
  "Alt+KeyG": focusGrid,
};

/** @param {KeyboardEvent} event */
function nameOf({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
  if (altKey) return `Alt+${ctrlKey ? "Control+" : ""}${code}`;
  if (ctrlKey || metaKey) return `Control+${shiftKey ? key.toUpperCase() : key.toLowerCase()}`;
  return key;
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const { photo, view } = state.route;
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  if (target.matches("input:not([type=range], [type=checkbox]), select, video")) {
    if (event.key !== "Escape" || target.matches("[type=search]")) return;
    return photo ? $("#viewer").focus() : focusGrid();
  }
  const name = nameOf(event);
  /** @type {Actions} */
  const actions = { ...keys, ...(photo ? viewerKeys : view ? {} : resultKeys) };
  const action = actions[name];
  if (action) {
    event.preventDefault();
    if (!event.repeat || name.startsWith("Arrow")) action();
  } else if (/^[\p{L}\d"]$/u.test(name)) {
    const box = $(
      photo ? "#ask input" : view === "knowledge" ? "#filter" : "#query",
      HTMLInputElement,
    );
    box.focus();
    box.select();
  }
});

for (const element of document.querySelectorAll("[data-do]"))
  element.addEventListener("click", () => commands[element.getAttribute("data-do") ?? ""]?.());
update({});
keepInSync();
