// The page's one store. Views watch parts of it, and change it only through `update`.

/** @type {Route} */
export const HOME = {
  view: "",
  q: "",
  truth: "0.5",
  sort: "truth",
  at: "",
  photo: "",
  why: "",
  concept: "",
  review: "",
};

/** @type {Readonly<State>} */
export const state = {
  route: HOME,
  version: 0,
  fault: "",
  waiting: 0,
  activity: [],
  run: null,
  listing: null,
  refusal: "",
  vocabulary: { concepts: new Map(), own: [], filters: [] },
  selected: new Set(),
  changes: [],
  notice: null,
};

/** @type {Set<() => void>} */
const watchers = new Set();

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const check of watchers) check();
}

/**
 * Calls `react` at the next update, and then whenever one of the selected values is another.
 * @param {(state: State) => unknown[]} select
 * @param {(state: State) => unknown} react
 */
export function watch(select, react) {
  /** @type {unknown[] | undefined} */
  let last;
  watchers.add(() => {
    const now = select(state);
    if (last?.every((value, at) => value === now[at])) return;
    last = now;
    react(state);
  });
}

/**
 * The first value of `find` that is neither null nor false, now or after an update.
 * @template T
 * @param {(state: State) => T | null | undefined | false} find
 * @returns {Promise<T>}
 */
export function when(find) {
  return new Promise((resolve) => {
    const check = () => {
      const found = find(state);
      if (found && watchers.delete(check)) resolve(found);
    };
    watchers.add(check);
    check();
  });
}
