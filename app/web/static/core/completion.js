// A list of suggestions under a text box.
// @ts-nocheck

import { fill, html } from "./dom.js";
import { when } from "./store.js";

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
    input.ariaActiveDescendantElement = list.children[index] ?? null;
    list.children[index]?.scrollIntoView({ block: "nearest" });
  }

  function open() {
    wanted = true;
    when(({ vocabulary }) => vocabulary.concepts.size).then(
      () => wanted && show(suggest(input.value.slice(0, input.selectionStart))),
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
    else if (text.endsWith(":")) open();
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
