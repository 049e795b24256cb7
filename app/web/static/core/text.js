// Numbers, dates and names as people read them.

const NUMBER = new Intl.NumberFormat("en");
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const MONTH = new Intl.DateTimeFormat("en-GB", { month: "long", year: "numeric", timeZone: "UTC" });

/** @param {number} value */
export const number = (value) => NUMBER.format(value);

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {Count} found */
export const counted = ({ photos, more }) => number(photos) + (more ? "+" : "");

/** @param {number} truth */
export const decimal = (truth) => truth.toFixed(2);

/** @param {string} relation */
export const relationName = (relation) => relation.replaceAll("_", " ");

/**
 * The day on the camera's clock, whatever the zone here.
 * @param {string} taken
 */
export const day = (taken) => DAY.format(new Date(taken.slice(0, 10)));

/** @param {string} month As 2024-05, or empty. */
export const monthName = (month) => (month ? MONTH.format(new Date(month)) : "No date");

/** @param {number} seconds */
export const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {number} bytes */
export const fileSize = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** @param {string} path */
export const fileName = (path) => path.split(/[\\/]/).at(-1) ?? path;

/**
 * A typed name, without the quotes around it.
 * @param {string} typed
 */
export const unquoted = (typed) =>
  typed
    .trim()
    .replace(/^["'“‘„«](.*)["'”’“»]$/, "$1")
    .trim();
