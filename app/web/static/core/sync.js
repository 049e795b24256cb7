// Following the library as this page, a command or another page changes it.

import { get, isIdle, retryLater } from "./api.js";
import { state, update } from "./store.js";

const POLL_MILLISECONDS = 1000;
/** Reading the library again takes at most one part in three of the time. */
const REST_PER_BUSY_POLL = 2;
const MOST_REST = 30;

let known = "";
let rest = 0;
/** How often reading has failed in a row, and the polls to let pass before the next try. */
const retries = { failed: 0, pause: 0 };

/** Asks how the library stands. If it changed, the views read it again: `now`, or once rested. */
export async function sync({ now = true } = {}) {
  const { fault } = state;
  const [wasIdle, shown] = [isIdle(), state.listing?.revision];
  try {
    /** @type {{revision: string, activity: Activity[], run: Run | null}} */
    const { revision, activity, run } = await get("api/state");
    known ||= revision;
    rest = wasIdle ? Math.max(rest - 1, 0) : Math.min(rest + REST_PER_BUSY_POLL, MOST_REST);
    const isBehind = known !== revision || (wasIdle && shown && shown !== revision);
    const mayRead = now || (wasIdle && !(rest && activity.length));
    const again = fault ? now || retries.pause-- <= 0 : isBehind && mayRead;
    if (fault && again) retries.pause = Math.min(retries.failed++, MOST_REST);
    if (!fault && wasIdle) retries.failed = retries.pause = 0;
    if (again) known = revision;
    update({ activity, run, ...(again && { version: state.version + 1, fault: "" }) });
  } catch (error) {
    retryLater(error);
  }
}

export async function keepInSync() {
  if (!document.hidden) await sync({ now: false });
  setTimeout(keepInSync, POLL_MILLISECONDS);
}

// A server that is started again on the same port has a new token. The tab that it opens tells
// the older tabs, which only pages of that host and port can hear.
const tabs = new BroadcastChannel("petrilens");
tabs.postMessage(location.pathname);
tabs.addEventListener("message", ({ data }) => {
  if (data !== location.pathname && /^\/[\w-]+\/$/.test(data))
    location.replace(data + location.search);
});
