// Asking about the photos on which a concept is least sure, above the results that the answers move.

import { get, latestOnly, photoPart, report, retryLater } from "../core/api.js";
import { $, fill, html } from "../core/dom.js";
import { go, link } from "../core/route.js";
import { state, watch } from "../core/store.js";
import { decimal, fileName } from "../core/text.js";
import { change } from "./changes.js";

const panel = $("#review");
const nextSignal = latestOnly();
/** @type {Set<string>} */
let skipped = new Set();
/** The photo stays until it is answered, so that an answer is never for another. */
let asked = "";
let isAnswering = false;

const stopAsking = () => go({ review: "" }, { replace: true });

async function ask() {
  const concept = state.route.review;
  if (!concept || asked || isAnswering) return;
  /** @type {{id: string, path: string, truth: number}[]} */
  const found = await get("api/uncertain", { concept, limit: skipped.size + 1 }, nextSignal());
  const next = found.find(({ id }) => !skipped.has(id));
  asked = next?.id ?? "";
  fill($("#review-question"), next ? `Does this show “${concept}”?` : "No unsure photo is left.");
  fill($("#review-truth"), next && `Its truth is ${decimal(next.truth)} now.`);
  fill(
    $("#review-photo"),
    next &&
      link(
        { photo: next.id, why: concept },
        {},
        html("img", { src: photoPart(next.id, "large"), alt: fileName(next.path) }),
      ),
  );
  if (!next && $("#review-answers").contains(document.activeElement)) $("#review-done").focus();
  $("#review-answers").hidden = !next;
  panel.ariaBusy = "false";
}

/** @param {"confirm" | "reject" | null} action */
async function answer(action) {
  const photo = asked;
  if (!photo) return;
  [asked, isAnswering, panel.ariaBusy] = ["", true, "true"];
  if (action) await change(action, { concept: state.route.review, photos: [photo] }).catch(report);
  else skipped.add(photo);
  isAnswering = false;
  await ask().catch(retryLater);
}

watch(
  ({ route }) => [route.review],
  ({ route }) => {
    nextSignal();
    [skipped, asked, panel.hidden, panel.ariaBusy] = [new Set(), "", !route.review, "true"];
    for (const part of ["#review-photo", "#review-truth"]) fill($(part));
    fill($("#review-question"), "Finding the least sure photo…");
    if (route.review) requestAnimationFrame(() => route.at || panel.focus());
  },
);
watch(
  ({ route, version }) => [route.review, version],
  () => ask().catch(retryLater),
);
// The concept may be undone, renamed or deleted meanwhile.
watch(
  ({ vocabulary }) => [vocabulary],
  ({ route, vocabulary: { concepts } }) =>
    route.review && concepts.size && !concepts.has(route.review) && stopAsking(),
);
$("#review-yes").addEventListener("click", () => answer("confirm"));
$("#review-no").addEventListener("click", () => answer("reject"));
$("#review-skip").addEventListener("click", () => answer(null));
$("#review-done").addEventListener("click", stopAsking);
