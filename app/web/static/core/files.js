// Handing photos over: their originals, and their paths.

import { busy, photoPart, post, report } from "./api.js";
import { html } from "./dom.js";
import { update } from "./store.js";
import { count } from "./text.js";

/** @param {string} href */
const save = (href) => html("a", { href, download: "" }).click();

/**
 * One photo comes as its file, and several as a ZIP archive.
 * @param {string[]} photos
 */
export async function download(photos) {
  try {
    const { key, files, missing } = await busy(post("api/archives", { photos }));
    save(photos.length === 1 ? photoPart(photos[0], "original") : `api/archives/${key}`);
    const absent = missing ? ` Left out: ${count(missing, "photo")} whose file is not there.` : "";
    update({ notice: { text: `Downloading ${count(files, "file")}.${absent}` } });
  } catch (error) {
    report(error);
  }
}

/** @param {string} path */
export const copyPath = (path) =>
  navigator.clipboard
    .writeText(path)
    .then(() => update({ notice: { text: "Copied the path." } }), report);
