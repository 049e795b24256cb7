// The progress of a running `annotate`, and bringing in the photos that it adds.

import { get } from "./api.js";
import { announce } from "./changes.js";
import { $, fill, number } from "./dom.js";
import { isEmpty, showSearch } from "./search.js";

const POLL_MILLISECONDS = 2000;

export async function watchActivity() {
  // The next thing that the user does reports a server that is gone.
  if (!document.hidden) await get("api/activity").then(show, () => {});
  setTimeout(watchActivity, POLL_MILLISECONDS);
}

function show([running]) {
  const ended = !running && !$("#activity").hidden;
  $("#activity").hidden = !running;
  if (ended) announce();
  else if (isEmpty()) showSearch({ again: true }).then(() => isEmpty() || announce());
  if (!running) return;
  const { task, done, total } = running;
  const [scale, unit] = task.startsWith("Downloading") ? [1e6, " MB"] : [1, ""];
  const amounts = [done, total]
    .filter((amount) => amount !== null)
    .map((amount) => number(Math.round(amount / scale)));
  fill($("#activity-text"), done || total ? `${task}: ${amounts.join(" of ")}${unit}` : task);
  if (total) $("#activity progress").value = done / total;
  else $("#activity progress").removeAttribute("value");
}

$("#refresh").addEventListener("click", announce);
