// Confirm, reject, teach and undo. Each tells the views, which then read the library again.

import { busy, post, report, toast } from "./api.js";
import { loadConcepts } from "./concepts.js";
import { count, html } from "./dom.js";

const DONE = { confirm: "Confirmed", reject: "Rejected", teach: "Taught" };

let queue = Promise.resolve();

/** One at a time, so that they are undone in the order in which they were asked for. */
function send(action, body) {
  const sent = queue.then(() => post(`api/${action}`, body));
  queue = sent.catch(() => {});
  return busy(sent);
}

export function announce() {
  loadConcepts({ again: true }).catch(report);
  dispatchEvent(new Event("changed"));
}

export async function change(action, body) {
  const done = await send(action, body);
  const where = body.photos.length ? count(body.photos.length, "photo") : "its name";
  const text = `${DONE[action]} “${done.concept}” ${action === "teach" ? "from" : "on"} ${where}.`;
  const others =
    done.reinferred > done.photos ? ` ${count(done.reinferred, "photo")} changed.` : "";
  toast(html("span", {}, text + others), html("button", { class: "link", onclick: undo }, "Undo"));
  announce();
  return done;
}

export async function undo() {
  toast();
  try {
    const done = await send("undo");
    toast(`Took back: ${done.action}${done.concept ? ` “${done.concept}”` : ""}.`);
    announce();
  } catch (error) {
    report(error);
  }
}
