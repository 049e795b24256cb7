// One thumbnail of the grid.

import { thumbnail } from "../core/api.js";
import { html, icon } from "../core/dom.js";
import { clock, day, decimal } from "../core/text.js";

/** @param {Tile} tile */
export function makeTile({ id, name, taken }) {
  const element = html(
    "a",
    { id: `photo-${id}`, class: "tile", role: "option", tabindex: -1, "data-name": name },
    html("img", {
      src: thumbnail(id),
      alt: "",
      draggable: false,
      onerror: () => element.classList.add("missing"),
    }),
    html("span", { class: "check", title: "Select", "aria-hidden": true }, icon("yes")),
    html("span", { class: "name" }, taken ? `${day(taken)} · ${name}` : name),
    html("span", { class: "badge" }),
  );
  return element;
}

/**
 * Shows what may differ between two listings of the same photo.
 * @param {HTMLElement} element
 * @param {Tile} tile
 * @param {{ranked: boolean, changed?: boolean}} facts
 */
export function badgeTile(element, { truth, at }, { ranked, changed }) {
  const notes = [changed && "Changed", at !== null && `▶ ${clock(at)}`, ranked && decimal(truth)];
  const [badge, text] = [element.lastChild, notes.filter(Boolean).join(" · ")];
  if (badge && badge.textContent !== text) badge.textContent = text;
}

/**
 * Without its source, a thumbnail that was scrolled past stops loading.
 * @param {HTMLElement} element
 */
export function dropTile(element) {
  element.querySelector("img")?.removeAttribute("src");
  element.remove();
}
