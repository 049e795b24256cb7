// Files that are one picture, side by side. Nothing is deleted here.

import { busy, get, latestOnly, retryLater, thumbnail } from "../core/api.js";
import { $, button, fill, html, refill } from "../core/dom.js";
import { copyPath } from "../core/files.js";
import { link } from "../core/route.js";
import { watch } from "../core/store.js";
import { count, day, fileName, fileSize } from "../core/text.js";

/** @typedef {{id: string, path: string, width: number, height: number, taken: string | null, size: number | null}} Copy */

const GROUPS_AT_A_TIME = 20;

const nextSignal = latestOnly();
/** @type {Copy[][]} */
let groups = [];
let shown = GROUPS_AT_A_TIME;

/**
 * @param {Copy} copy
 * @param {number} at
 */
function card({ id, path, width, height, taken, size }, at) {
  const facts = [`${width} × ${height}`, size === null ? "not there" : fileSize(size)];
  return html(
    "li",
    {},
    link(
      { photo: id },
      { "data-key": `open ${path}` },
      html("img", { src: thumbnail(id), alt: fileName(path), loading: "lazy" }),
    ),
    html("p", {}, at === 0 && html("strong", {}, "Best copy · "), facts.join(" · ")),
    taken && html("p", { class: "muted" }, day(taken)),
    html("p", { class: "path" }, path),
    button("Copy path", () => copyPath(path), { class: "link", "data-key": path }),
  );
}

function draw() {
  const lesser = groups.flatMap((group) => group.slice(1));
  const bytes = lesser.reduce((sum, { size }) => sum + (size ?? 0), 0);
  const paths = lesser.map(({ path }) => path).join("\n");
  refill(
    $("#duplicates-summary"),
    groups.length
      ? [
          `${count(groups.length, "picture")} with lesser copies, which take ${fileSize(bytes)}. `,
          "petrilens deletes nothing. ",
          button("Copy the lesser copies’ paths", () => copyPath(paths), { class: "link" }),
        ]
      : "No picture is there twice.",
  );
  refill(
    $("#groups"),
    groups.slice(0, shown).map((group) => html("ul", { class: "copies" }, group.map(card))),
    groups.length > shown && button("Show more", () => ((shown += GROUPS_AT_A_TIME), draw())),
  );
}

/** @param {State} state */
async function load({ route }) {
  const signal = nextSignal();
  if (route.view !== "duplicates") return;
  if (!groups.length) fill($("#duplicates-summary"), "Comparing the photos…");
  groups = await busy(get("api/duplicates", {}, signal));
  draw();
}

watch(
  ({ route, version }) => [route.view, version],
  (state) => load(state).catch(retryLater),
);
