// What lies around the views: which of them is shown, the title, and whether the page can read.

import { $, fill, icon } from "./dom.js";
import { address, follow } from "./route.js";
import { HOME, watch } from "./store.js";

const VIEWS = [
  { view: "", id: "results", title: "" },
  { view: "knowledge", id: "knowledge", title: "Knowledge" },
  { view: "duplicates", id: "duplicates", title: "Duplicates" },
];

/** @param {State} state */
function show({ route }) {
  const shown = VIEWS.find(({ view }) => view === route.view) ?? VIEWS[0];
  for (const { view, id } of VIEWS) {
    $(`#${id}`).hidden = id !== shown.id;
    $(`#to-${id}`).ariaCurrent = String(id === shown.id);
    $(`#to-${id}`).setAttribute("href", address({ view, concept: "" }));
  }
  const subject = route.view ? route.concept || shown.title : route.q;
  document.title = [subject, "petrilens"].filter(Boolean).join(" · ");
}

watch(({ route }) => [route], show);
watch(
  ({ route }) => [route.view],
  ({ route }) => route.view && scrollTo(0, 0),
);
watch(
  ({ waiting }) => [waiting > 0],
  ({ waiting }) => document.body.classList.toggle("busy", waiting > 0),
);
watch(
  ({ fault }) => [fault],
  ({ fault }) => fill($("#fault"), fault && `${fault} Trying again…`),
);
for (const { view, id } of VIEWS)
  $(`#to-${id}`).addEventListener("click", follow({ view, concept: "" }));
$("#home").addEventListener("click", follow(HOME));
for (const element of document.querySelectorAll("[data-icon]"))
  element.prepend(icon(element.getAttribute("data-icon") ?? ""));
