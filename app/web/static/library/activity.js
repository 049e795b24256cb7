// The line that tells how an `annotate` stands, whether this page or a command started it.

import { post, report } from "../core/api.js";
import { $, button, fill, html, refill } from "../core/dom.js";
import { update, watch } from "../core/store.js";
import { count, number } from "../core/text.js";
import { annotate } from "./folders.js";

const bar = $("#activity progress", HTMLProgressElement);

/** @param {Activity} activity */
function progressOf({ task, done, total }) {
  const [scale, unit] = task.startsWith("Downloading") ? [1e6, " MB"] : [1, ""];
  const amounts = [done, ...(total === null ? [] : [total])];
  const text = amounts.map((amount) => number(Math.round(amount / scale))).join(" of ");
  return done || total ? `${task}: ${text}${unit}` : task;
}

/** @param {Run} run */
function outcomeOf({ state, activity, error, added, unchanged, unread }) {
  if (state === "stopping") return "Stopping…";
  if (state === "running") return activity ? progressOf(activity) : "Starting…";
  if (state === "stopped") return "Stopped. The photos so far are kept.";
  if (state === "failed") return error;
  if (!added && !unchanged && !unread) return "There are no photos in that folder.";
  return `Added ${count(added, "photo")}.${unchanged ? ` ${number(unchanged)} were known.` : ""}`;
}

/** Stops a run, or dismisses one that has ended. */
const stop = () => post("api/stop").then((run) => update({ run }), report);

/** @param {Run} run */
function controlsOf({ state, paths, unread, skipped }) {
  const main = { class: "link", "data-key": "main" };
  if (state === "running" || state === "stopping") return button("Stop", stop, main);
  const files = skipped.map(([path, reason]) => html("li", {}, `${path}: ${reason}`));
  return [
    state !== "done" &&
      button(
        state === "stopped" ? "Resume" : "Try again",
        () => annotate(paths).catch(report),
        main,
      ),
    button("Dismiss", stop, { class: "link" }),
    unread > 0 &&
      html(
        "details",
        {},
        html("summary", {}, `${count(unread, "file")} could not be read`),
        html("ul", { tabindex: 0 }, files),
      ),
  ];
}

/** @param {State} state */
function show({ run, activity: [elsewhere] }) {
  const isAtWork = run?.state === "running" || run?.state === "stopping";
  const own = isAtWork || !elsewhere ? run : null;
  const activity = isAtWork ? run.activity : elsewhere;
  $("#activity").hidden = !own && !elsewhere;
  fill($("#activity-text"), own ? outcomeOf(own) : elsewhere && progressOf(elsewhere));
  refill($("#activity-controls"), own && controlsOf(own));
  bar.hidden = !isAtWork && !elsewhere;
  if (activity?.total) bar.value = activity.done / activity.total;
  else bar.removeAttribute("value");
}

watch(({ run, activity }) => [JSON.stringify([run, activity])], show);
