// Making elements. A string becomes a text node, so no name is ever read as markup.

export const $ = (selector) => document.querySelector(selector);

export const html = (tag, attributes, ...children) =>
  dressed(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** `on…` attributes are listeners, and `style` is an object of properties. */
function dressed(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

/** Lists are flattened, and what is false, null or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const ICONS = {
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  undo: "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  help: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9.5 9.7a2.5 2.5 0 1 1 3.6 2.1c-.8.4-1.1.9-1.1 1.6M12 16.6v.1",
  close: "M6 6l12 12M18 6L6 18",
  yes: "M5 12.5l4.5 4.5L19 7.5",
  no: "M7 7l10 10M17 7L7 17",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  regions: "M4 5h16v14H4zM4 14c4-5 6 1 9-2s4-3 7-2M13 12c1 3-1 4 0 7",
  like: "M4 9h12v11H4zM8 9V4h12v11h-4",
};

export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: ICONS[name] }),
  );

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const decimal = (truth) => truth.toFixed(2);

export const relationName = (relation) => relation.replaceAll("_", " ");

export const day = (taken) => new Date(taken).toLocaleDateString("en-GB", { dateStyle: "medium" });
