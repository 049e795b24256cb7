// The knowledge view: the hierarchy, and beside it one concept with its relations.

import { busy, get, latestOnly, thumbnail, wasAborted } from "./api.js";
import { asTerm, concepts, loadConcepts } from "./concepts.js";
import { $, count, decimal, fill, html, number, relationName } from "./dom.js";
import { HOME, link, route, searchFor } from "./route.js";
import { reveal } from "./tree.js";

const SAMPLES = 6;
const KINDS = {
  image: "Seen in regions",
  generalization: "A generalization",
  derived: "Derived from other concepts",
  scene: "A scene",
  instance: "One particular thing",
  attribute: "A property",
};

const nextSignal = latestOnly();

export async function showKnowledge() {
  const [{ concept: name }, signal] = [route(), nextSignal()];
  try {
    await busy(loadConcepts());
    signal.throwIfAborted();
    reveal(name);
    if (!name) return fill($("#concept"), introduction());
    const [view, page] = await busy(
      Promise.all([
        get("api/concept", { name }, signal),
        concepts.get(name)?.photos
          ? get("api/search", { q: asTerm(name), stop: SAMPLES }, signal)
          : { tiles: [] },
      ]),
    );
    const hadFocus = $("#concept").contains(document.activeElement);
    fill($("#concept"), description(view, page.tiles));
    if (hadFocus) $("#concept h1").focus();
  } catch (error) {
    if (!wasAborted(error)) fill($("#concept"), html("p", { class: "error" }, error.message));
  }
}

function introduction() {
  const seen = [...concepts.values()].filter(({ photos }) => photos);
  return html(
    "div",
    { class: "blank" },
    html("h2", {}, count(concepts.size, "concept")),
    html(
      "p",
      {},
      `${number(seen.length)} of them are in your photos. Pick one to see its photos, its kinds and what it leads to.`,
    ),
  );
}

function chip(name, note) {
  const content = [name, note && html("small", {}, note)];
  return concepts.has(name)
    ? link({ concept: name }, { class: "chip" }, content)
    : html("span", { class: "chip" }, content);
}

const unsure = (truth) => truth < 1 && decimal(truth);

function description({ concept, properties, incoming, rules, contradicts }, tiles) {
  const { name, kind, synonyms, origin } = concept;
  const photos = (one) => concepts.get(one)?.photos ?? 0;
  const search = { ...searchFor(asTerm(name)), truth: HOME.truth };
  const below = (relation) =>
    [...new Set(incoming.filter((one) => one.relation === relation).map(({ subject }) => subject))]
      .sort((a, b) => photos(b) - photos(a))
      .map((one) => chip(one, photos(one) > 0 && number(photos(one))));
  const held = (relation) =>
    properties
      .filter((one) => one.relation === relation)
      .map(({ object, truth, source }) =>
        chip(
          object,
          [unsure(truth), relation !== "is_a" && source !== name && `as ${source}`]
            .filter(Boolean)
            .join(" "),
        ),
      );
  const entries = [
    ...[...new Set(properties.map(({ relation }) => relation))].map((relation) => [
      relationName(relation),
      held(relation),
    ]),
    ["its kinds", below("is_a")],
    ["its parts", below("is_part_of")],
    ["contradicts", contradicts.map((one) => chip(one))],
    ["rules", rules.map(rule)],
  ];
  const facts = [
    KINDS[kind],
    synonyms.length && `also called ${synonyms.join(", ")}`,
    origin === "user" && "from you",
  ];
  return [
    html(
      "div",
      { class: "between" },
      html(
        "div",
        {},
        html("h1", { tabindex: -1 }, name),
        html("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
      ),
      photos(name) > 0 &&
        link(search, { class: "button primary" }, `Show ${count(photos(name), "photo")}`),
    ),
    html(
      "div",
      { class: "samples" },
      tiles.map((tile) =>
        link(
          { ...search, photo: tile.id, why: name },
          {},
          html("img", { src: thumbnail(tile.id), alt: tile.name }),
        ),
      ),
    ),
    html(
      "dl",
      {},
      entries.map(
        ([title, items]) => items.length > 0 && [html("dt", {}, title), html("dd", {}, items)],
      ),
    ),
  ];
}

function rule({ inputs, look, output, truth }) {
  const needs = [
    ...inputs.map((input) => chip(input)),
    ...(look ? [html("span", { class: "chip" }, "its look")] : []),
  ];
  return html(
    "div",
    { class: "rule" },
    needs.map((need, index) => [index > 0 && "+", need]),
    "→",
    chip(output, unsure(truth)),
  );
}
