// An explanation drawn as the Petri net that fired: places are circles, and transitions are bars.
// @ts-nocheck

import { svg } from "../core/dom.js";
import { decimal, relationName } from "../core/text.js";

const RADIUS = 20;
const BAR = { thickness: 6, length: 34 };
const ACROSS = { step: 156, leastStep: 122, lane: 88, before: 56, after: 60, above: 36, below: 56 };
const DOWN = { step: 104, leastStep: 104, lane: 150, before: 26, after: 26, above: 26, below: 118 };
const LINE_LETTERS = 15;
const ENTRIES = {
  has_appearance: "looks like",
  has_descriptors: "has descriptors",
  resembles_examples: "like examples",
  has_keyword: "has keyword",
  detected_as: "detected as",
  says: "says",
  fits: "fits",
};

/** The steps that bring evidence into the net, from a region, an object, the photo or the user. */
export const isEntry = ({ relation }) => relation in ENTRIES || relation === "confirmed";

/** From left to right if that fits the width, and else from the top down. */
export function drawNet(steps, width) {
  const { places, transitions } = arranged(steps);
  const depth = Math.max(...places.map((place) => place.depth));
  const lanes = Math.max(...places.map((place) => place.lane));
  const room = (width - ACROSS.before - ACROSS.after) / depth;
  const across = room >= ACROSS.leastStep || width > 700;
  const spacing = across ? ACROSS : DOWN;
  const step = Math.max(spacing.leastStep, Math.min(spacing.step, room));
  const turned = (along, aside) => (across ? [along, aside] : [aside, along]);
  const at = (node) =>
    turned(spacing.before + (depth - node.depth) * step, spacing.above + node.lane * spacing.lane);
  const [w, h] = turned(
    spacing.before + depth * step + spacing.after,
    spacing.above + lanes * spacing.lane + spacing.below,
  );

  function arc(from, to) {
    const reach = (node) => (node.step ? BAR.thickness / 2 : RADIUS) + 2;
    const slot = to.step
      ? (to.inputs.indexOf(from) - (to.inputs.length - 1) / 2) *
        (BAR.length / (to.inputs.length + 1))
      : 0;
    const moved = (point, along, aside = 0) =>
      turned(along, aside).map((shift, axis) => point[axis] + shift);
    const [start, tip] = [moved(at(from), reach(from)), moved(at(to), -reach(to), slot)];
    const end = moved(tip, -6);
    const bend = (end[across ? 0 : 1] - start[across ? 0 : 1]) / 2;
    return [
      svg("path", {
        class: "arc",
        d: `M${start}C${moved(start, bend)} ${moved(end, -bend)} ${end}`,
      }),
      to.step?.relation === "inhibits"
        ? svg("circle", { class: "arc", r: 3.5, transform: `translate(${moved(tip, -3)})` })
        : svg("path", {
            class: "head",
            d: `M${tip}L${moved(end, 0, 3.5)}L${moved(end, 0, -3.5)}Z`,
          }),
    ];
  }

  const nodes = [
    ...places.map((one) => drawPlace(one, across)),
    ...transitions.map((one) => drawTransition(one, across)),
  ];
  [...places, ...transitions].forEach((node, index) =>
    nodes[index].setAttribute("transform", `translate(${at(node)})`),
  );
  return svg(
    "svg",
    {
      class: "net",
      width: w,
      height: h,
      role: "img",
      "aria-label": steps.map(sentence).join(". "),
    },
    transitions.map((one) => [one.inputs.map((input) => arc(input, one)), arc(one, one.output)]),
    nodes,
  );
}

/** The token on a step's input. An inhibitor arc passes on one less that. */
const heldBy = ({ relation, tokens }, at) =>
  relation === "inhibits" ? 1 - tokens[at] : tokens[at];

/** Each node's `depth`, in steps before a goal, and its `lane` beside the others. */
function arranged(steps) {
  const feeding = new Set(steps.flatMap((step) => (isEntry(step) ? [] : step.inputs)));
  const goals = steps.filter(({ output }) => !feeding.has(output));
  const [places, transitions, byName] = [[], [], new Map()];
  let lanes = 0;

  function source(name, truth) {
    places.push({ name, truth, depth: 0, lane: lanes++, source: true });
    return places.at(-1);
  }

  function place(name, truth) {
    if (byName.has(name)) return byName.get(name);
    const step = steps.find(({ output }) => output === name);
    const node = { name, truth: step?.truth ?? truth, depth: 0, lane: 0, goal: !feeding.has(name) };
    byName.set(name, node);
    const inputs =
      step?.inputs.map((input, at) => (isEntry(step) ? source : place)(input, heldBy(step, at))) ??
      [];
    node.lane = step ? inputs.reduce((sum, input) => sum + input.lane, 0) / inputs.length : lanes++;
    places.push(node);
    if (step) transitions.push({ step, inputs, output: node });
    return node;
  }

  for (const { output, truth } of goals) place(output, truth);
  for (const { inputs, output } of [...transitions].reverse()) {
    for (const input of inputs) input.depth = Math.max(input.depth, output.depth + 1);
  }
  const lastLane = new Map();
  for (const node of [...places].sort((a, b) => a.lane - b.lane)) {
    node.lane = Math.max(node.lane, (lastLane.get(node.depth) ?? -1) + 1);
    lastLane.set(node.depth, node.lane);
  }
  for (const one of transitions)
    Object.assign(one, { depth: one.output.depth + 0.5, lane: one.output.lane });
  return { places, transitions };
}

function drawPlace({ name, truth, source, goal }, across) {
  const text = lines(
    source ? name.replace("the user", "your word").replace(/^object at .*/, "an object") : name,
  );
  const position = (line) =>
    across
      ? { y: RADIUS + 13 + line * 14, class: "centred" }
      : { x: RADIUS + 7, y: (line - (text.length - 1) / 2) * 14 };
  return svg(
    "g",
    { class: `place${source ? " source" : ""}${goal ? " goal" : ""}` },
    svg("title", {}, `${name}: ${decimal(truth)}`),
    svg("circle", { r: RADIUS }),
    svg("text", { class: "token centred" }, decimal(truth)),
    text.map((line, index) => svg("text", position(index), line)),
  );
}

function drawTransition({ step }, across) {
  const [width, height] = across ? [BAR.thickness, BAR.length] : [BAR.length, BAR.thickness];
  const [above, below] = across
    ? [
        { y: -27, class: "centred" },
        { y: 28, class: "centred" },
      ]
    : [
        { x: 27, y: -7 },
        { x: 27, y: 7 },
      ];
  return svg(
    "g",
    { class: "transition" },
    svg("title", {}, sentence(step)),
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 1.5 }),
    svg("text", above, ENTRIES[step.relation] ?? relationName(step.relation)),
    svg("text", below, `×${decimal(step.weight)}`),
  );
}

function sentence({ inputs, relation, output, tokens, weight, truth, conjunction }) {
  const joined =
    tokens.length > 1 ? `${conjunction}(${tokens.map(decimal).join(", ")})` : decimal(tokens[0]);
  return `${inputs.join(" and ")} ${relationName(relation)} ${output}: ${joined} × ${decimal(weight)} = ${decimal(truth)}`;
}

/** At most two short lines. */
function lines(name) {
  const cut = (text) => (text.length > LINE_LETTERS + 1 ? `${text.slice(0, LINE_LETTERS)}…` : text);
  const space = name.length > LINE_LETTERS - 3 ? name.lastIndexOf(" ", LINE_LETTERS - 3) : -1;
  return space > 0 ? [name.slice(0, space), cut(name.slice(space + 1))] : [cut(name)];
}
