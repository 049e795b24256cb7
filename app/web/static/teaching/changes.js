// Making, undoing and redoing changes. Each is listed in the store, with what else it moved.

import { busy, post, report } from "../core/api.js";
import { state, update } from "../core/store.js";
import { sync } from "../core/sync.js";
import { count } from "../core/text.js";

/** @typedef {{concept: string, photos?: string[], query?: string, [more: string]: unknown}} Request */

/** @type {Record<string, (name: string, photos: string, request: Request) => string>} */
const DONE = {
  confirm: (name, photos) => `Confirmed ${name} on ${photos}.`,
  reject: (name, photos) => `Rejected ${name} on ${photos}.`,
  unconfirm: (name, photos) => `Took back your word on ${name} for ${photos}.`,
  teach: (name, photos, request) =>
    request.query
      ? `Saved the search as ${name}.`
      : `Taught ${name} from ${request.photos?.length ? photos : "its name"}.`,
  rename: (name, _, request) => `Renamed “${request.concept}” to ${name}.`,
  remove: (name) => `Deleted ${name}.`,
};

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * One at a time, so that they take effect in the order in which they were asked for.
 * @param {string} action
 * @param {object} body
 * @returns {Promise<Changed>}
 */
function send(action, body = {}) {
  const sent = queue.then(() => post(`api/${action}`, body));
  queue = sent.catch(() => {});
  return busy(sent);
}

/** @param {Changed} done */
const didNothing = ({ added, changed, removed, photos }) =>
  !(added || changed || removed || photos);

/**
 * A change that is cancelled through `signal` while the server makes it is taken back.
 * @param {keyof typeof DONE} action
 * @param {Request} request
 * @param {AbortSignal} [signal]
 */
export async function change(action, request, signal) {
  const done = await send(action, request);
  if (signal?.aborted) {
    if (!didNothing(done)) await send("undo", { change: done.id });
    update({ notice: { text: "Cancelled. Nothing was changed." } });
  } else if (didNothing(done)) {
    update({ notice: { text: "That was so already." } });
  } else {
    const photos = count(request.photos?.length ?? 0, "photo");
    const made = {
      ...done,
      text: DONE[action](`“${done.concept}”`, photos, request),
      undone: false,
    };
    update({ changes: [made, ...state.changes], notice: { text: made.text, change: made } });
  }
  await sync();
  signal?.throwIfAborted();
  return done;
}

/**
 * @param {"undo" | "redo"} action
 * @param {object} body
 */
async function reverse(action, body) {
  try {
    const { id, concept, action: what } = await send(action, body);
    const undone = action === "undo";
    const changes = state.changes.map((one) => (one.id === id ? { ...one, undone } : one));
    const own = changes.find((one) => one.id === id)?.text;
    const title = own ?? `${what}${concept ? ` “${concept}”` : ""}.`;
    const text = `${undone ? "Undone" : "Done again"}: ${title}`;
    update({ changes, notice: { text, redo: undone } });
    await sync();
  } catch (error) {
    report(error);
  }
}

/**
 * Takes back one of this page's changes; with none, the library's last, wherever that was made.
 * @param {Change} [made]
 */
export const undo = (made) => reverse("undo", { change: made?.id });

/** Takes back this page's last change. One from elsewhere is never undone by a key. */
export function undoOwn() {
  const made = state.changes.find(({ undone }) => !undone);
  if (made) undo(made);
  else update({ notice: { text: "This page has made no change to undo." } });
}

export const redo = () => reverse("redo", {});
