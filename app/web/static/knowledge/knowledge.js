// The knowledge view: the hierarchy, and beside it one concept with its relations.
// @ts-nocheck

import { busy, get, latestOnly, retryLater, thumbnail } from "../core/api.js";
import { $, html, refill } from "../core/dom.js";
import { link, searchFor } from "../core/route.js";
import { state, watch } from "../core/store.js";
import { count, decimal, number, relationName } from "../core/text.js";
import { asTerm, named } from "../core/vocabulary.js";
import { conceptActions } from "./actions.js";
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

async function show({ route, vocabulary: { concepts } }) {
  const signal = nextSignal();
  if (route.view !== "knowledge" || !concepts.size) return;
  const { name, photos } = named(route.concept) ?? {};
  reveal(name);
  if (!name) return refill($("#concept"), introduction());
  const [view, page] = await busy(
    Promise.all([
      get("api/concept", { name }, signal),
      photos ? get("api/results", { q: asTerm(name) }, signal) : { tiles: [] },
    ]),
  );
  refill($("#concept"), description(view, page.tiles.slice(0, SAMPLES)));
}

watch(
  ({ route, vocabulary }) => [route.view, route.concept, vocabulary],
  (now) => show(now).catch(retryLater),
);

function introduction() {
  const { concepts } = state.vocabulary;
  const seen = [...concepts.values()].filter(({ photos }) => photos);
  return html(
    "div",
    { class: "blank" },
    html("h1", {}, count(concepts.size, "concept")),
    html(
      "p",
      {},
      `${number(seen.length)} of them are in your photos. Pick one to see its photos, its kinds and what it leads to.`,
    ),
  );
}

function chip(name, note) {
  const content = [name, note && html("small", {}, note)];
  return state.vocabulary.concepts.has(name)
    ? link({ concept: name }, { class: "chip" }, content)
    : html("span", { class: "chip" }, content);
}

const unsure = (truth) => truth < 1 && decimal(truth);

function description({ concept, properties, incoming, rules, contradicts }, tiles) {
  const { name, kind, synonyms, origin } = concept;
  const { concepts } = state.vocabulary;
  const query = concepts.get(name)?.query;
  const photos = (one) => concepts.get(one)?.photos ?? 0;
  const search = searchFor(asTerm(name));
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
    ["saved search", query ? [link(searchFor(query), { class: "chip" }, query)] : []],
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
        html("h1", {}, name),
        html("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
      ),
      photos(name) > 0 &&
        link(search, { class: "button primary" }, `Show ${count(photos(name), "photo")}`),
    ),
    conceptActions(name),
    html(
      "div",
      { class: "samples" },
      tiles.map((tile) =>
        link(
          { photo: tile.id, why: search.q },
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
