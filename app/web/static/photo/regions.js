// A photo's regions and objects, drawn over it.
// @ts-nocheck

import { html, svg } from "../core/dom.js";
import { SHOWN_FROM } from "../core/route.js";
import { decimal } from "../core/text.js";

const GOLDEN_TURN = 137.5;
const UNIT = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true };

/** The regions in which these concepts lie: those named so, and the one on each best path. */
export function regionsOf(photo, concepts) {
  const named = photo.regions.flatMap(({ concept, truth }, index) =>
    concepts.includes(concept) && truth >= SHOWN_FROM ? [index] : [],
  );
  const best = photo.annotations.filter(
    ({ concept, region }) => concepts.includes(concept) && region !== null,
  );
  return [...named, ...best.map(({ region }) => region)];
}

/** Each class has a hue and a tag. With some regions `lit`, the rest of the photo is dimmed. */
export function drawRegions(photo, outlines, lit, onPick) {
  const regions = outlines
    .map((one) => ({ ...one, ...photo.regions[one.region] }))
    .sort((a, b) => b.area - a.area);
  const shown = regions.filter((one) =>
    lit.length ? lit.includes(one.region) : one.concept && one.truth >= SHOWN_FROM,
  );
  const classes = [...new Set(shown.map(({ concept }) => concept))];
  const hue = (concept) => 35 + classes.indexOf(concept) * GOLDEN_TURN;
  const shade = lit.length > 0 &&
    shown.length > 0 && [
      svg(
        "mask",
        { id: "unlit" },
        svg("rect", { width: 1, height: 1, fill: "white" }),
        shown.map(({ path }) => svg("path", { d: path, fill: "black" })),
      ),
      svg("rect", { class: "shade", width: 1, height: 1, mask: "url(#unlit)" }),
    ];
  const shapes = shown.map(({ path, concept, truth }) =>
    svg(
      "path",
      {
        class: "region",
        d: path,
        style: { "--hue": hue(concept) },
        onclick: () => concept && onPick(concept),
      },
      concept && svg("title", {}, `${concept} ${decimal(truth)}`),
    ),
  );
  const tags = classes.filter(Boolean).map((name) => {
    const { x, y } = shown.find(({ concept }) => concept === name);
    return html(
      "span",
      {
        class: "tag",
        style: { "--hue": hue(name), "--x": x, "--y": y },
        onclick: () => onPick(name),
      },
      name,
    );
  });
  return [svg("svg", { ...UNIT, class: lit.length ? "lit" : null }, shade, shapes), tags];
}

/** A frame and a tag for each sure object and named face. Those whose boxes are `lit` stand out. */
export function drawObjects(photo, lit, onPick) {
  const isLit = (box) =>
    lit.some((one) => one.every((edge, at) => Math.abs(edge - box[at]) < 1e-3));
  const faces = photo.faces.map(({ name, box }) => ({ concept: name, truth: 1, box }));
  const shown = [...photo.objects, ...faces].filter(
    ({ truth, box }) => truth >= SHOWN_FROM || isLit(box),
  );
  const tags = shown.map(({ concept, box: [x, y] }) =>
    html(
      "span",
      { class: "tag boxed", style: { "--x": x, "--y": y }, onclick: () => onPick(concept) },
      concept,
    ),
  );
  const frames = shown.map(({ concept, truth, box }) => {
    const [x, y, right, bottom] = box;
    return svg(
      "rect",
      {
        class: isLit(box) ? "object lit" : "object",
        ...{ x, y, width: right - x, height: bottom - y },
        onclick: () => onPick(concept),
      },
      svg("title", {}, `${concept} ${decimal(truth)}`),
    );
  });
  return [svg("svg", { ...UNIT, class: "objects" }, frames), tags];
}
