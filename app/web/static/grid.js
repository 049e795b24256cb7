// The thumbnails. Only those near the screen are elements, so any number of results scrolls alike.

import { thumbnail } from "./api.js";
import { day, decimal, html, icon, setStyle } from "./dom.js";
import { address, go } from "./route.js";
import { firstBelow, layOut, neighbour } from "./rows.js";

const AHEAD = 30;

export class Grid {
  tiles = [];
  selected = new Set();
  #boxes = [];
  #shown = new Map();
  #cursor = 0;
  #anchor = 0;
  #width = 0;
  #margin = 0;
  #ranked = true;

  constructor(element, { onNearEnd, onSelect }) {
    Object.assign(this, { element, onNearEnd, onSelect });
    addEventListener("scroll", () => this.#draw(), { passive: true });
    addEventListener("resize", () => this.#draw());
    new ResizeObserver(
      () => element.clientWidth !== this.#width && requestAnimationFrame(() => this.#arrange()),
    ).observe(element);
    element.addEventListener("keydown", (event) => this.#press(event));
  }

  /** Other results. Resolves once the first screen has loaded; those around it load after. */
  async show(tiles, { ranked, inPlace }) {
    const hadFocus = this.element.contains(document.activeElement);
    for (const tile of this.#shown.values()) drop(tile);
    this.#shown.clear();
    [this.tiles, this.#ranked, this.#margin] = [tiles, ranked, 0];
    this.#cursor = this.#anchor = inPlace
      ? Math.max(0, Math.min(this.#cursor, tiles.length - 1))
      : 0;
    this.select(inPlace ? tiles.map(({ id }) => id).filter((id) => this.selected.has(id)) : []);
    if (!inPlace && this.element.offsetParent) scrollTo(0, 0);
    this.#arrange();
    if (hadFocus) this.#shown.get(this.#cursor)?.focus({ preventScroll: true });
    await Promise.allSettled(
      [...this.element.querySelectorAll("img")].map((image) => image.decode()),
    );
    this.#margin = 0.75;
    this.#draw();
  }

  append(tiles) {
    const known = new Set(this.tiles.map(({ id }) => id));
    this.tiles = this.tiles.concat(tiles.filter(({ id }) => !known.has(id)));
    this.#arrange();
  }

  select(ids) {
    this.selected = new Set(ids);
    this.element.classList.toggle("selecting", this.selected.size > 0);
    for (const [index, tile] of this.#shown)
      tile.ariaSelected = this.selected.has(this.tiles[index].id);
    this.onSelect();
  }

  focus(index = this.#cursor) {
    if (!this.#boxes[index]) return;
    this.#cursor = index;
    this.#draw();
    this.#shown.get(index)?.focus({ preventScroll: true });
    this.#shown.get(index)?.scrollIntoView({ block: "nearest" });
  }

  #arrange() {
    this.#width = this.element.clientWidth;
    if (!this.#width) return; // Another view is shown.
    this.#boxes = layOut(this.tiles, this.#width, Math.min(Math.max(this.#width / 6.5, 125), 230));
    const last = this.#boxes.at(-1);
    this.element.style.height = `${last ? last.y + last.height : 0}px`;
    for (const [index, tile] of this.#shown) this.#place(tile, index);
    this.#draw();
  }

  #draw() {
    if (!this.#width) return;
    const top = -this.element.getBoundingClientRect().top;
    const wanted = new Set(this.tiles.length ? [this.#cursor] : []);
    let index = firstBelow(this.#boxes, top - innerHeight * this.#margin);
    while (this.#boxes[index]?.y < top + innerHeight * (1 + this.#margin)) wanted.add(index++);
    for (const [at, tile] of this.#shown) {
      if (!wanted.has(at) && this.#shown.delete(at)) drop(tile);
    }
    for (const at of wanted) {
      if (!this.#shown.has(at)) this.#shown.set(at, this.element.appendChild(this.#tile(at)));
      this.#shown.get(at).tabIndex = at === this.#cursor ? 0 : -1;
    }
    if (index + AHEAD > this.tiles.length) this.onNearEnd();
  }

  #place(tile, index) {
    const { x, y, width, height } = this.#boxes[index];
    setStyle(tile, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  }

  #tile(index) {
    const { id, name, truth, taken } = this.tiles[index];
    const attributes = {
      class: "tile",
      role: "option",
      href: address({ photo: id, why: "" }),
      "aria-label": name,
      "aria-selected": this.selected.has(id),
      "aria-posinset": index + 1,
      "aria-setsize": -1,
      onclick: (event) => this.#click(event, index),
    };
    const tile = html(
      "a",
      attributes,
      html("img", {
        src: thumbnail(id),
        alt: "",
        draggable: false,
        onerror: () => tile.classList.add("missing"),
      }),
      html("span", { class: "check", title: "Select" }, icon("yes")),
      html("span", { class: "name" }, taken ? `${day(taken)} · ${name}` : name),
      this.#ranked && html("span", { class: "truth" }, decimal(truth)),
    );
    this.#place(tile, index);
    return tile;
  }

  #click(event, index) {
    event.preventDefault();
    this.#cursor = index;
    const byPointer = event.detail > 0;
    if (event.shiftKey) this.#extend(index);
    else if (
      event.ctrlKey ||
      event.metaKey ||
      event.target.closest(".check") ||
      (byPointer && this.selected.size)
    )
      this.#toggle(index);
    else go({ photo: this.tiles[index].id, why: "" });
    this.#draw();
  }

  #toggle(index) {
    const { id } = this.tiles[(this.#anchor = index)];
    if (!this.selected.delete(id)) this.selected.add(id);
    this.select(this.selected);
  }

  #extend(index) {
    if (!this.selected.size) this.#anchor = this.#cursor;
    const range = this.tiles.slice(
      Math.min(index, this.#anchor),
      Math.max(index, this.#anchor) + 1,
    );
    this.select([...this.selected, ...range.map(({ id }) => id)]);
  }

  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [at, last] = [this.#cursor, this.tiles.length - 1];
    const screens = (many) => firstBelow(this.#boxes, this.#boxes[at].y + many * innerHeight * 0.8);
    const moves = {
      ArrowLeft: () => at - 1,
      ArrowRight: () => at + 1,
      ArrowUp: () => neighbour(this.#boxes, at, -1),
      ArrowDown: () => neighbour(this.#boxes, at, 1),
      PageUp: () => screens(-1),
      PageDown: () => screens(1),
      Home: () => 0,
      End: () => last,
    };
    if (event.key in moves) {
      const to = Math.min(Math.max(moves[event.key](), 0), last);
      if (event.shiftKey) this.#extend(to);
      this.focus(to);
    } else if (event.key !== " ") return;
    else if (event.shiftKey) this.#extend(at);
    else this.#toggle(at);
    event.preventDefault();
  }
}

/** Without its source, a thumbnail that was scrolled past stops loading. */
function drop(tile) {
  tile.firstChild.removeAttribute("src");
  tile.remove();
}
