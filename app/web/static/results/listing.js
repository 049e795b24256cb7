// A search's results at one revision of the library. Only a few pages of tiles are held at a time.

import { get, post, retryLater } from "../core/api.js";
import { isSameSearch } from "../core/route.js";
import { when } from "../core/store.js";

const PAGE = 100;
const PAGES_KEPT = 8;

/** @typedef {{tiles: Tile[], changed: Set<string>, loaded: Promise<void>}} Page */

/** It sends "load" when more is known of its tiles. */
export class Listing extends EventTarget {
  /** @type {Map<number, Page>} */
  #pages = new Map();
  #signal;

  /**
   * @param {Search} search
   * @param {Overview} overview
   * @param {AbortSignal} signal
   */
  constructor(search, overview, signal) {
    super();
    this.search = search;
    this.overview = overview;
    this.revision = overview.revision;
    this.total = overview.sections.reduce((sum, [, photos]) => sum + photos, 0);
    this.#signal = signal;
    const page = { tiles: overview.tiles, changed: new Set(), loaded: Promise.resolve() };
    this.#pages.set(0, page);
    this.#markChanged(page);
  }

  /** What names these results in a request. */
  get parameters() {
    return { ...this.search, revision: this.revision };
  }

  /**
   * @param {number} index
   * @returns {Tile | undefined}
   */
  tile(index) {
    return this.#pages.get(Math.floor(index / PAGE))?.tiles[index % PAGE];
  }

  /**
   * Whether the photo's file was written since it was annotated.
   * @param {number} index
   */
  isChanged(index) {
    return this.#pages.get(Math.floor(index / PAGE))?.changed.has(this.tile(index)?.id ?? "");
  }

  /**
   * The index of a photo, if its tile is held.
   * @param {string} id
   */
  indexOf(id) {
    for (const [number, { tiles }] of this.#pages) {
      const at = tiles.findIndex((tile) => tile.id === id);
      if (at >= 0) return number * PAGE + at;
    }
    return null;
  }

  /**
   * The index of a photo among all results.
   * @param {string} photo
   * @returns {Promise<number | null>}
   */
  async place(photo) {
    return this.indexOf(photo) ?? get("api/place", { ...this.parameters, photo });
  }

  /**
   * @param {number} start
   * @param {number} stop
   * @returns {Promise<string[]>}
   */
  ids(start, stop) {
    return get("api/ids", { ...this.parameters, start, stop });
  }

  /**
   * Fetches the tiles from one index to another. After a failure a new listing takes over.
   * @param {number} first
   * @param {number} last
   */
  async load(first, last) {
    const loading = [];
    const end = Math.min(last, this.total - 1);
    for (let number = Math.floor(Math.max(first, 0) / PAGE); number * PAGE <= end; number++) {
      const page = this.#pages.get(number) ?? this.#fetch(number);
      this.#pages.delete(number);
      this.#pages.set(number, page);
      loading.push(page.loaded);
    }
    for (const number of [...this.#pages.keys()].slice(0, -PAGES_KEPT)) this.#pages.delete(number);
    await Promise.all(loading);
  }

  /** @param {number} number */
  #fetch(number) {
    const stretch = { ...this.parameters, start: number * PAGE, stop: (number + 1) * PAGE };
    /** @type {Page} */
    const page = {
      tiles: [],
      changed: new Set(),
      loaded: get("api/tiles", stretch, this.#signal).then(({ tiles }) => {
        page.tiles = tiles;
        this.dispatchEvent(new Event("load"));
        this.#markChanged(page);
      }, retryLater),
    };
    return page;
  }

  /**
   * It is a request of its own, as a drive may be slow to wake.
   * @param {Page} page
   */
  #markChanged(page) {
    if (!page.tiles.length) return;
    post("api/changed", { photos: page.tiles.map(({ id }) => id) }, this.#signal).then((ids) => {
      page.changed = new Set(ids);
      this.dispatchEvent(new Event("load"));
    }, retryLater);
  }
}

/**
 * The listing of the search in the address, once it has come.
 * @param {State} state
 */
export const current = ({ listing, route }) =>
  listing && isSameSearch(listing.search, route) ? listing : null;

/** All results of the search in the address, once they have come. */
export const wholeListing = () => when((state) => current(state)?.overview.whole && state.listing);
