// What can be done with one concept: checking it, renaming it and deleting it.

import { messageOf, report, wasAborted } from "../core/api.js";
import { $, button, fill, html } from "../core/dom.js";
import { go, link, searchFor } from "../core/route.js";
import { state } from "../core/store.js";
import { unquoted } from "../core/text.js";
import { asTerm } from "../core/vocabulary.js";
import { change } from "../teaching/changes.js";

const dialog = $("#rename", HTMLDialogElement);
const input = $("#rename-name", HTMLInputElement);
let cancelling = new AbortController();

/** @param {string} name */
export const conceptActions = (name) =>
  html(
    "div",
    { class: "actions" },
    link({ ...searchFor(asTerm(name)), review: name }, { class: "button" }, "Check the least sure"),
    button("Rename…", () => askName(name)),
    button("Delete", () => remove(name), { "data-stores": "" }),
  );

/** @param {string} name */
function askName(name) {
  cancelling = new AbortController();
  input.value = name;
  fill($("#rename-error"));
  dialog.showModal();
  input.select();
}

/** @param {string} concept */
function remove(concept) {
  go({ concept: "" }, { replace: true });
  change("remove", { concept }).catch(report);
}

$("#rename form", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  if (dialog.ariaBusy === "true") return;
  dialog.ariaBusy = "true";
  try {
    const request = { concept: state.route.concept, name: unquoted(input.value) };
    const { concept } = await change("rename", request, cancelling.signal);
    dialog.close();
    go({ concept: concept ?? "" }, { replace: true });
  } catch (error) {
    if (!wasAborted(error)) fill($("#rename-error"), messageOf(error));
  } finally {
    dialog.ariaBusy = "false";
  }
});
dialog.addEventListener("close", () => dialog.open || cancelling.abort());
