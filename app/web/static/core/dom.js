// Making elements. A string becomes a text node, so no name is ever read as markup.

/**
 * The element of index.html that a selector names.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function $(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks ${selector}.`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes, ...children) =>
  dressed(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * `on…` attributes are listeners, and `style` is an object of properties.
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
function dressed(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Record<string, string | number>} properties
 */
export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties))
    element.style.setProperty(name, String(value));
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
const flat = (child) => (Array.isArray(child) ? child.flatMap(flat) : child ? [child] : []);

/**
 * Lists are flattened, and what is false, null or empty is left out.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flat(children));
  return element;
}

/**
 * As `fill`, but the focus stays on the control with the same `data-key`, or else on the element.
 * Nothing is replaced if it would look the same, as that would lose a click that is under way.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const draft = fill(/** @type {HTMLElement} */ (element.cloneNode()), children);
  if (draft.isEqualNode(element)) return;
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...draft.childNodes);
  if (!focused || focused === element) return;
  const key = CSS.escape(focused.getAttribute("data-key") ?? "");
  const heir = element.querySelector(`[data-key="${key}"]`);
  element.tabIndex = -1;
  (heir instanceof HTMLElement ? heir : element).focus({ preventScroll: true });
}

/**
 * A button that shows only an icon.
 * @param {string} picture
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const iconButton = (picture, label, onclick) =>
  html(
    "button",
    { class: "quiet", title: label, "aria-label": label, "data-key": label, onclick },
    icon(picture),
  );

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export const button = (text, onclick, attributes = {}) =>
  html("button", { type: "button", "data-key": text, onclick, ...attributes }, text);

/** @type {Record<string, string>} */
const ICONS = {
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 2",
  help: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9.5 9.7a2.5 2.5 0 1 1 3.6 2.1c-.8.4-1.1.9-1.1 1.6M12 16.6v.1",
  close: "M6 6l12 12M18 6L6 18",
  yes: "M5 12.5l4.5 4.5L19 7.5",
  no: "M4.5 12a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0M6.8 17.2L17.2 6.8",
  back: "M20 12H4M10 6l-6 6 6 6",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  regions: "M4 5h16v14H4zM4 14c4-5 6 1 9-2s4-3 7-2M13 12c1 3-1 4 0 7",
  like: "M4 9h12v11H4zM8 9V4h12v11h-4",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  teach: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M12 9v6M9 12h6",
  add: "M3 6h6l2 2h10v11H3zM12 11v5M9.5 13.5h5",
  folder: "M3 6h6l2 2h10v11H3z",
};

/** @param {string} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: ICONS[name] }),
  );
