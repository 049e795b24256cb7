// A list of suggestions under a text box: concepts, and in a query its operators too.

import { report } from "./api.js";
import { asTerm, concepts, fold, loadConcepts, matching } from "./concepts.js";
import { fill, html, number } from "./dom.js";

const MOST = 8;
const LONGEST_NAME = 4;
const JOINERS = {
  and: "both",
  or: "either",
  without: "but not",
  above: "in the photo",
  below: "in the photo",
  "left of": "in the photo",
  "right of": "in the photo",
  "next to": "in the photo",
  on: "in the photo",
};
const OPENERS = {
  not: "anything but",
  "taken:": "2023, or 2021..2023",
  "in:": "a folder",
  "like:": "a photo’s path",
};

let lists = 0;

/** `suggest(text)` gives `{label, hint, text, whole}`; choosing a `whole` one calls `chosen`. */
export function complete(input, suggest, chosen = () => {}) {
  const list = html("ul", {
    id: `suggestions-${++lists}`,
    class: "suggestions",
    role: "listbox",
    "aria-label": "Suggestions",
    tabindex: -1,
  });
  const attributes = {
    role: "combobox",
    "aria-controls": list.id,
    "aria-autocomplete": "list",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  };
  for (const [name, value] of Object.entries(attributes)) input.setAttribute(name, value);
  input.after(list);
  let options = [];
  let active = -1;
  let wanted = false;

  function show(suggestions) {
    options = suggestions;
    list.hidden = !options.length;
    input.ariaExpanded = options.length > 0;
    fill(
      list,
      options.map((option, index) =>
        html(
          "li",
          { id: `${list.id}-${index}`, role: "option", onclick: () => choose(option) },
          html("span", { class: option.whole ? null : "operator" }, option.label),
          html("small", {}, option.hint),
        ),
      ),
    );
    point(-1);
  }

  function point(index) {
    active = index;
    [...list.children].forEach((item, at) => (item.ariaSelected = at === index));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
    list.children[index]?.scrollIntoView({ block: "nearest" });
  }

  function open() {
    wanted = true;
    loadConcepts().then(
      () => wanted && show(suggest(input.value.slice(0, input.selectionStart))),
      report,
    );
  }

  function close() {
    wanted = false;
    show([]);
  }

  function choose({ text, whole }) {
    const rest = input.value.slice(input.selectionStart).replace(/^[^\s)]*/, "");
    input.value = text + rest;
    input.setSelectionRange(text.length, text.length);
    close();
    if (whole) chosen();
  }

  input.addEventListener("input", open);
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = options.length + 1;
    if (event.isComposing) return;
    if (step && options.length) point(((active + 1 + step + places) % places) - 1);
    else if (event.key === "Enter" && active >= 0) choose(options[active]);
    else if (event.key === "Escape" && options.length) close();
    else return event.key === "Enter" ? close() : undefined;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  close();
}

function suggestion(concept, typed, text) {
  const at = concept.spellings.findIndex((one) => ` ${one}`.includes(` ${fold(typed)}`));
  const label = at > 0 ? `${concept.name} (${concept.synonyms[at - 1]})` : concept.name;
  return { label, hint: concept.photos ? number(concept.photos) : "", text, whole: true };
}

export const suggestConcepts = (typed) =>
  typed.trim()
    ? matching(typed)
        .slice(0, MOST)
        .map((one) => suggestion(one, typed, one.name))
    : [];

/** Completes the longest run of last words that starts a name or an operator. */
export function suggestTerms(query) {
  if (!query.trim() || query.split('"').length % 2 === 0) return [];
  const starts = [...query.matchAll(/(?<=^|[\s(,])[^\s(,]/g)]
    .map((word) => word.index)
    .slice(-LONGEST_NAME);
  const found =
    starts
      .map((start) => termsAt(query.slice(0, start), query.slice(start)))
      .find((some) => some.length) ?? [];
  return /\s$/.test(query) ? [...found.slice(0, 3), ...termsAt(query, "")] : found;
}

function termsAt(before, typed) {
  const followsTerm =
    /[^\s(,]\s+$/.test(before) &&
    !/(^|[\s(])(and|or|not|without|above|below|of|to|on)\s+$/i.test(before);
  const operators = Object.entries({ ...(followsTerm ? JOINERS : {}), ...OPENERS })
    .filter(([word]) => word.startsWith(typed.toLowerCase()) && `${word} ` !== typed.toLowerCase())
    .map(([word, hint]) => ({
      label: word,
      hint,
      text: before + word + (word.endsWith(":") ? "" : " "),
    }));
  const names = typed ? matching(typed) : followsTerm ? [] : [...concepts.values()];
  const terms = names
    .slice(0, MOST)
    .map((one) => suggestion(one, typed, before + asTerm(one.name)));
  return followsTerm ? [...operators, ...terms] : [...terms, ...operators];
}
