// Choosing a folder to annotate: in the page while the library is empty, and later in a dialog.

import { get, latestOnly, messageOf, post, retryLater, wasAborted } from "../core/api.js";
import { $, button, fill, html, icon, refill } from "../core/dom.js";
import { state, update, watch } from "../core/store.js";
import { count } from "../core/text.js";

/** @typedef {[name: string, path: string]} Named */

const dialog = $("#add", HTMLDialogElement);
const picker = $("#picker");
const path = $("#folder-path", HTMLInputElement);
const nextSignal = latestOnly();

/** @param {unknown} error */
const complain = (error) => wasAborted(error) || fill($("#folder-error"), messageOf(error));

/** @param {string} wanted */
async function browse(wanted) {
  const typed = path.value;
  /** @type {{path: string, parent: string | null, folders: Named[], more: number, places: Named[]}} */
  const found = await get("api/disk", { path: wanted }, nextSignal());
  if (path.value === typed) path.value = found.path;
  fill($("#folder-error"));
  const visit = (/** @type {string} */ target) => () => browse(target).catch(complain);
  const row = (/** @type {Named} */ [name, target], picture = "folder") =>
    html(
      "li",
      {},
      html(
        "button",
        { type: "button", "data-path": target, onclick: visit(target) },
        icon(picture),
        name,
      ),
    );
  refill(
    $("#places"),
    found.places.map(([name, target]) => button(name, visit(target), { title: target })),
  );
  refill(
    $("#folder-list"),
    found.parent !== null && row(["Up", found.parent], "back"),
    found.folders.map((one) => row(one)),
    found.more &&
      html("li", { class: "muted" }, `${count(found.more, "more folder")}: type the path.`),
  );
  $("#folder-list").scrollTop = 0;
}

/** @param {string[]} paths With none, the folders that were given before. */
export async function annotate(paths) {
  update({ run: await post("api/annotate", { paths }) });
  dialog.close();
}

async function showKnown() {
  /** @type {string[]} */
  const known = await get("api/folders");
  fill(
    $("#known"),
    known.length > 0 && [
      html("h3", {}, "In the library"),
      html(
        "ul",
        {},
        known.map((folder) => html("li", {}, folder)),
      ),
      button("Look for new photos there", () => annotate([]).catch(complain)),
    ],
  );
}

export function addPhotos() {
  if (state.listing?.overview.empty) return path.focus();
  $("#known").before(picker);
  dialog.showModal();
  browse(path.value).catch(complain);
  showKnown().catch(retryLater);
}

watch(
  ({ listing, run, activity }) => [listing?.overview.empty, run?.state, activity.length > 0],
  ({ listing, run, activity }) => {
    const isEmpty = Boolean(listing?.overview.empty);
    const isFilling = run?.state === "running" || activity.length > 0;
    [$("#welcome").hidden, $("#filling").hidden] = [!isEmpty || isFilling, !isEmpty || !isFilling];
    if (!isEmpty || picker.parentElement === $("#welcome")) return;
    $("#welcome").append(picker);
    browse("").catch(complain);
  },
);
$("#folder-form").addEventListener("submit", (event) => {
  event.preventDefault();
  browse(path.value.trim()).catch(complain);
});
$("#annotate").addEventListener("click", () => {
  if (path.reportValidity()) annotate([path.value.trim()]).catch(complain);
});
