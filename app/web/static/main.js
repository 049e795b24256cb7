// Shows the view that the address names, and holds the keys that work everywhere.

import { watchActivity } from "./activity.js";
import { undo } from "./changes.js";
import { $, icon } from "./dom.js";
import { showKnowledge } from "./knowledge.js";
import { HOME, follow, go, route } from "./route.js";
import { grid, selectAll, selectNone, showSearch } from "./search.js";
import { teach } from "./teaching.js";
import { showViewer, viewerKeys } from "./viewer.js";

function show(options) {
  const { view, q, concept } = route();
  const knowing = view === "knowledge";
  [$("#knowledge").hidden, $("#results").hidden] = [!knowing, knowing];
  [$("#to-knowledge").ariaCurrent, $("#to-photos").ariaCurrent] = [knowing, !knowing];
  document.title = [knowing ? concept || "Knowledge" : q, "petrilens"].filter(Boolean).join(" · ");
  if (knowing) showKnowledge();
  showSearch(options);
  showViewer(options);
}

function teachHere() {
  const { view, photo, concept } = route();
  if (view) teach([], concept);
  else teach(photo ? [photo] : [...grid.selected]);
}

function focusSearch() {
  if (route().photo) go({ photo: "", why: "" });
  $("#query").focus();
  $("#query").select();
}

const commands = {
  undo,
  teach: teachHere,
  help: () => $("#help").showModal(),
  close: () => $("dialog[open]").close(),
};
const keys = { "/": focusSearch, "?": commands.help, u: undo, "Control+z": undo, t: teachHere };
const resultKeys = { Escape: selectNone, "Control+a": selectAll, g: () => grid.focus() };

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.altKey || $("dialog[open]")) return;
  if (event.target.matches("input:not([type=range], [type=checkbox]), select")) {
    if (event.key === "Escape" && event.target.type !== "search")
      (route().photo ? $("#viewer") : grid).focus();
    return;
  }
  const { photo, view } = route();
  const name =
    (event.ctrlKey || event.metaKey ? "Control+" : "") +
    event.key.replace(/^.$/, (letter) => letter.toLowerCase());
  const action = { ...keys, ...(photo ? viewerKeys : view ? {} : resultKeys) }[name];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || name.startsWith("Arrow")) action();
});

for (const element of document.querySelectorAll("[data-icon]"))
  element.prepend(icon(element.dataset.icon));
for (const element of document.querySelectorAll("[data-do]"))
  element.addEventListener("click", () => commands[element.dataset.do]());
$("#home").addEventListener(
  "click",
  follow(() => go(HOME)),
);
$("#to-photos").addEventListener(
  "click",
  follow(() => go({ view: "", concept: "" })),
);
$("#to-knowledge").addEventListener(
  "click",
  follow(() => go({ view: "knowledge" })),
);
addEventListener("route", () => show());
addEventListener("popstate", () => show());
addEventListener("changed", () => show({ again: true }));
show();
watchActivity();
