// The dialog that teaches a concept: from some photos, from its name, or as a saved search.

import { messageOf, wasAborted } from "../core/api.js";
import { complete } from "../core/completion.js";
import { $, fill } from "../core/dom.js";
import { go, searchFor } from "../core/route.js";
import { state, update } from "../core/store.js";
import { suggestConcepts } from "../core/suggestions.js";
import { count, unquoted } from "../core/text.js";
import { asTerm } from "../core/vocabulary.js";
import { editBoxes } from "./boxes.js";
import { change } from "./changes.js";

const dialog = $("#teach", HTMLDialogElement);
const [name, parent, instance] = ["#teach-name", "#teach-parent", "#teach-instance"].map((id) =>
  $(id, HTMLInputElement),
);
const submit = $("#teach-submit", HTMLButtonElement);
/** @type {{photos: string[], boxes: Record<string, Box>, query: string}} */
let lesson = { photos: [], boxes: {}, query: "" };
let cancelling = new AbortController();

/** @param {{photos?: string[], query?: string, isA?: string}} source */
export function teach({ photos = [], query = "", isA = "" }) {
  lesson = { photos, query, boxes: editBoxes(photos) };
  cancelling = new AbortController();
  [name.value, parent.value, instance.checked] = ["", isA, false];
  const byName = "look like its name. To teach by examples, select photos first";
  const found = photos.length
    ? `look like ${photos.length > 1 ? `your ${count(photos.length, "example")}` : "this"}`
    : byName;
  fill($("#teach-title"), query ? "Save this search" : "Teach a concept");
  fill($("#teach-source"), `It will be found in photos that ${query ? `match: ${query}` : found}.`);
  fill($("#teach-error"));
  $("#instance").hidden = !photos.length;
  showWork(false);
  dialog.showModal();
  name.focus();
}

/** @param {boolean} working */
function showWork(working) {
  submit.ariaDisabled = String(working);
  fill(submit, working ? "Working…" : lesson.query ? "Save" : "Teach");
}

/** @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  if (submit.ariaDisabled === "true") return;
  const [{ signal }, { photos, query }] = [cancelling, lesson];
  const names = { concept: unquoted(name.value), is_a: unquoted(parent.value) };
  showWork(true);
  try {
    const done = await change("teach", { ...lesson, ...names, instance: instance.checked }, signal);
    const concept = done.concept ?? names.concept;
    dialog.close();
    update({ selected: state.selected.difference(new Set(photos)) });
    go({ ...searchFor(asTerm(concept)), review: query ? "" : concept });
  } catch (error) {
    if (wasAborted(error) || signal.aborted) return;
    showWork(false);
    fill($("#teach-error"), messageOf(error));
    name.focus();
  }
}

complete(parent, suggestConcepts);
$("#teach form", HTMLFormElement).addEventListener("submit", send);
dialog.addEventListener("close", () => dialog.open || cancelling.abort());
