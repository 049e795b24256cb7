// Why a photo matches a query, or why not: a sentence, each part's truth, and the net that fired.

import { $, button, fill, html, iconButton, refill } from "../core/dom.js";
import { SHOWN_FROM, go, link, searchFor } from "../core/route.js";
import { decimal } from "../core/text.js";
import { named } from "../core/vocabulary.js";
import { verdictButtons } from "./annotations.js";
import { drawNet } from "./net.js";

const STALE = "Searches use an older truth, as the knowledge has changed. Run “petrilens infer”.";

const panel = $("#why");
let isNetOpen = true;

/** @param {string} why */
export const explain = (why) => go({ why }, { replace: true });

/** @param {Explained["parts"]} parts */
function listParts(parts) {
  const weakest = Math.min(...parts.map(({ truth }) => truth));
  const part = (/** @type {Explained["parts"][0]} */ { query, truth }) =>
    html(
      "li",
      { class: truth < SHOWN_FROM ? "fails" : null },
      button(query, () => explain(query), { class: "link" }),
      html(
        "small",
        {},
        decimal(truth),
        truth === weakest && decimal(truth) !== decimal(1) && " · the weakest",
      ),
    );
  return parts.length > 1 && html("ul", { class: "parts" }, parts.map(part));
}

/**
 * @param {Photo | null} photo
 * @param {Explained | null} explained
 * @param {{judge: (action: string, concept: string) => unknown}} actions
 */
export function drawWhy(photo, explained, actions) {
  panel.hidden = !explained;
  if (!photo || !explained) return fill(panel);
  const { concept: query, truth, sentence, parts, steps, missing, stale } = explained;
  const concept = named(query)?.name;
  refill(
    panel,
    html(
      "header",
      { "data-concept": concept },
      html(
        "h3",
        {},
        truth < SHOWN_FROM ? "Why not " : "Why ",
        link(searchFor(query), { title: "Search for it" }, query),
        "?",
      ),
      concept && verdictButtons(photo, concept, actions, { worded: true }),
      iconButton("close", "Close the explanation", () => explain("")),
    ),
    html("p", { class: "sentence" }, sentence),
    listParts(parts),
    missing.length > 0 &&
      html(
        "ul",
        { class: "reasons" },
        missing.map((reason) => html("li", {}, reason)),
      ),
    stale && html("p", { class: "error" }, STALE),
    steps.length > 0 &&
      html(
        "details",
        { open: isNetOpen ? "" : null, ontoggle: rememberFold },
        html("summary", { "data-key": "net" }, "The net that fired"),
        html(
          "div",
          { class: "drawing", tabindex: 0, role: "group", "aria-label": "The net" },
          drawNet(steps, panel.clientWidth - 32),
        ),
      ),
  );
}

/** @param {ToggleEvent} event */
function rememberFold({ newState, target }) {
  if (target instanceof Node && target.isConnected) isNetOpen = newState === "open";
}
