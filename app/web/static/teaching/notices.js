// The toast that tells of the last change, and the dialog that lists them all.

import { thumbnail } from "../core/api.js";
import { $, button, fill, html, iconButton, refill } from "../core/dom.js";
import { go, link } from "../core/route.js";
import { state, update, watch } from "../core/store.js";
import { count, number } from "../core/text.js";
import { redo, undo } from "./changes.js";

const TOAST_MILLISECONDS = 12_000;
const MOST_SHOWN = 48;

const toast = $("#toast");
const dialog = $("#changes", HTMLDialogElement);
let timer = 0;

/** @param {Change} change */
function whatElse({ action, gained, lost }) {
  const other = action === "teach" ? "more photo" : "other photo";
  const clauses = [
    gained.length && `${count(gained.length, other)} gained it`,
    lost.length && `${count(lost.length, "other photo")} lost it`,
  ].filter(Boolean);
  return clauses.length ? `${clauses.join(", and ")}.` : "";
}

/** @param {Change} change */
const undoButton = (change) =>
  button("Undo", () => undo(change), {
    class: "link",
    "data-stores": "",
    "data-key": change.id,
    "aria-label": `Undo: ${change.text}`,
  });

function dismiss() {
  if (toast.matches(":hover, :focus-within")) timer = setTimeout(dismiss, TOAST_MILLISECONDS);
  else update({ notice: null });
}

/** @param {State} state */
function showToast({ notice }) {
  clearTimeout(timer);
  fill($("#changes-notice"), dialog.open && notice?.text);
  if (!notice) return fill(toast);
  const moved = notice.change && whatElse(notice.change);
  refill(
    toast,
    html("span", { class: notice.failed ? "error" : null }, notice.text, moved && ` ${moved}`),
    moved && button("Show them", showChanges, { class: "link" }),
    notice.change && undoButton(notice.change),
    notice.redo && button("Redo", redo, { class: "link", "data-stores": "" }),
    iconButton("close", "Dismiss", () => update({ notice: null })),
  );
  timer = setTimeout(dismiss, TOAST_MILLISECONDS);
}

/**
 * @param {string} title
 * @param {string[]} photos
 * @param {string} why
 */
const strip = (title, photos, why) =>
  photos.length > 0 && [
    html("h3", {}, `${title}: ${number(photos.length)}`),
    html(
      "div",
      { class: "strip" },
      photos.slice(0, MOST_SHOWN).map((photo, at) =>
        link(
          { photo, why },
          {},
          html("img", {
            src: thumbnail(photo),
            alt: `${title}, photo ${at + 1}`,
            loading: "lazy",
          }),
        ),
      ),
    ),
    button(`Select all ${number(photos.length)}`, () => select(photos), { class: "link" }),
  ];

/** @param {string[]} photos */
function select(photos) {
  update({ selected: new Set(photos) });
  dialog.close();
  go({ view: "", photo: "", why: "" });
}

/** @param {Change} change */
const entry = (change) =>
  html(
    "li",
    {},
    html(
      "div",
      { class: "between" },
      html("p", {}, change.text, " ", whatElse(change) || "No other photo moved."),
      change.undone ? html("small", {}, "Undone") : undoButton(change),
    ),
    !change.undone && [
      strip("Gained", change.gained, change.concept ?? ""),
      strip("Lost", change.lost, change.concept ?? ""),
    ],
  );

function drawChanges() {
  const none = html("li", { class: "muted" }, "What you teach and correct here is listed here.");
  if (dialog.open)
    refill($("#change-list"), state.changes.length ? state.changes.map(entry) : none);
}

export function showChanges() {
  dialog.showModal();
  fill($("#changes-notice"));
  drawChanges();
}

watch(({ notice }) => [notice], showToast);
watch(({ changes }) => [changes], drawChanges);
dialog.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")) dialog.close();
});
$("#undo-last").addEventListener("click", () => undo());
$("#redo").addEventListener("click", redo);
