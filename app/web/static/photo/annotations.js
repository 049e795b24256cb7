// A photo's annotations by level, each with the user's two possible words on it.
// @ts-nocheck

import { html, icon } from "../core/dom.js";
import { SHOWN_FROM } from "../core/route.js";
import { decimal } from "../core/text.js";

const WEAK_FROM = 0.15;
const LEVELS = {
  scene: "Scene",
  derived: "Derived",
  instance: "Known",
  image: "Seen",
  generalization: "Kinds",
};

/** `actions` has `explain(concept)` and `judge(action, concept)`. */
export function listAnnotations(photo, actions, explained) {
  const row = (annotation) => annotationRow(photo, annotation, actions, explained);
  const level = (title, annotations) =>
    annotations.length > 0 && [html("h3", {}, title), html("ul", {}, annotations.map(row))];
  const strong = photo.annotations.filter(({ truth }) => truth >= SHOWN_FROM);
  const weak = photo.annotations.filter(({ truth }) => truth < SHOWN_FROM && truth >= WEAK_FROM);
  return [
    Object.entries(LEVELS).map(([kind, title]) =>
      level(
        title,
        strong.filter((one) => one.kind === kind),
      ),
    ),
    !strong.length &&
      html("p", { class: "muted" }, `Nothing in this photo reaches a truth of ${SHOWN_FROM}.`),
    level(
      "Rejected",
      photo.rejected.map((concept) => ({ concept, truth: 0 })),
    ),
    level("Less likely", weak),
  ];
}

function annotationRow(photo, { concept, truth }, actions, explained) {
  const kind = photo.rejected.includes(concept) ? "rejected" : truth < SHOWN_FROM ? "weak" : null;
  return html(
    "li",
    { "data-concept": concept, class: kind },
    html(
      "button",
      {
        class: "annotation",
        title: "Why?",
        "data-key": `why ${concept}`,
        "aria-expanded": concept === explained,
        onclick: () => actions.explain(concept),
      },
      html("span", {}, concept),
      html("i", { style: { "--truth": truth } }),
      html("small", {}, decimal(truth)),
    ),
    verdictButtons(photo, concept, actions),
  );
}

export function verdictButtons(photo, concept, { judge }, { worded = false } = {}) {
  const button = (action, word, picture, given) =>
    html(
      "button",
      {
        class: `${action}${worded ? "" : " quiet"}`,
        title: given.includes(concept)
          ? "Take this back"
          : `${word} (Alt-${action === "confirm" ? "C" : "X"})`,
        "data-stores": "",
        "data-key": `${action} ${concept}`,
        "aria-label": `${word} ${concept}`,
        "aria-pressed": given.includes(concept),
        onclick: () => judge(action, concept),
      },
      icon(picture),
      worded && html("span", {}, word),
    );
  return [
    button("confirm", "Confirm", "yes", photo.confirmed),
    button("reject", "Reject", "no", photo.rejected),
  ];
}
