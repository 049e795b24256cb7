// What a photo's file says of itself. The user's own words lead to their other photos.

import { report } from "../core/api.js";
import { button, html } from "../core/dom.js";
import { copyPath } from "../core/files.js";
import { closePhoto, link, searchFor } from "../core/route.js";
import { clock, day } from "../core/text.js";
import { filter } from "../core/vocabulary.js";
import { annotate } from "../library/folders.js";

/**
 * @param {string} key
 * @param {(string | null)[]} values
 */
const links = (key, values) =>
  values.flatMap((value) =>
    value ? link(searchFor(filter(key, value)), { class: "chip" }, value) : [],
  );

/** @param {Photo} photo */
export function listFacts(photo) {
  const { taken, rating, duration } = photo;
  /** @type {[string, Child][]} */
  const rows = [
    ["Title", photo.title !== photo.caption && photo.title],
    ["Caption", photo.caption],
    [
      "Taken",
      taken && link(searchFor(`taken:${taken.slice(0, 10)}`), { class: "chip" }, day(taken)),
    ],
    ["People", links("person", photo.people)],
    ["Location", links("location", [photo.location])],
    ["Keywords", links("keyword", photo.keywords)],
    ["Camera", links("camera", [photo.camera])],
    ["Lens", links("camera", [photo.lens])],
    ["Rating", rating && (rating < 0 ? "Rejected" : `${rating} of 5`)],
    ["Length", duration && clock(duration)],
  ];
  const given = rows.filter(([, value]) => (Array.isArray(value) ? value.length : value));
  const file = (/** @type {string} */ path) =>
    html(
      "p",
      { class: "path" },
      html("span", {}, path),
      button("Copy path", () => copyPath(path), { class: "link", "data-key": path }),
    );
  return [
    given.length > 0 && [
      html("h3", {}, "From the file"),
      html(
        "dl",
        {},
        given.map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]),
      ),
    ],
    html("h3", {}, photo.paths.length > 1 ? "Files" : "File"),
    photo.paths.map(file),
  ];
}

/** @param {Photo} photo */
export const changedWarning = ({ paths }) => [
  "This file has changed on disk. The labels are those of the earlier picture. ",
  button("Annotate it again", () => annotate(paths).then(closePhoto, report), {
    class: "link",
  }),
];
