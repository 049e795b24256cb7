// The dialog that teaches a concept, from some photos or from its name.

import { report, thumbnail } from "./api.js";
import { change } from "./changes.js";
import { complete, suggestConcepts } from "./completion.js";
import { asTerm } from "./concepts.js";
import { $, count, fill, html } from "./dom.js";
import { go, searchFor } from "./route.js";

const MOST_SHOWN = 5;

const dialog = $("#teach");
const form = dialog.querySelector("form");
let photos = [];

export function teach(ids, parent = "") {
  photos = ids;
  form.reset();
  form.parent.value = parent;
  fill(
    $("#examples"),
    ids.slice(0, MOST_SHOWN).map((id) => html("img", { src: thumbnail(id), alt: "" })),
  );
  fill(
    $("#teach-source"),
    ids.length
      ? `It will be found in photos that look like your ${count(ids.length, "example")}.`
      : "It will be found in photos that look like its name. To teach by examples, select photos first.",
  );
  fill($("#teach-error"));
  $("#instance").hidden = !ids.length;
  dialog.showModal();
}

complete(form.parent, suggestConcepts);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector(".primary");
  button.disabled = true;
  fill(button, "Teaching…");
  try {
    const lesson = {
      concept: form.concept.value,
      is_a: form.parent.value.trim(),
      instance: form.instance.checked,
      photos,
    };
    const { concept } = await change("teach", lesson);
    dialog.close();
    go(searchFor(asTerm(concept)));
  } catch (error) {
    if (!dialog.open) report(error);
    fill($("#teach-error"), error.message);
    form.concept.focus();
  } finally {
    button.disabled = false;
    fill(button, "Teach");
  }
});
