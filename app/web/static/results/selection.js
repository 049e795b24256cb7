// The bar for the selected photos. A selection lasts through searches and corrections.

import { busy, report } from "../core/api.js";
import { complete } from "../core/completion.js";
import { $, fill } from "../core/dom.js";
import { download } from "../core/files.js";
import { state, update, watch } from "../core/store.js";
import { suggestConcepts } from "../core/suggestions.js";
import { number, unquoted } from "../core/text.js";
import { named } from "../core/vocabulary.js";
import { change } from "../teaching/changes.js";
import { focusGrid } from "./grid.js";
import { selectAll } from "./picking.js";

const bar = $("#selection");
const concept = $("#verdict-concept", HTMLInputElement);

export function selectNone() {
  if (bar.contains(document.activeElement)) focusGrid();
  update({ selected: new Set() });
}

/** @param {"confirm" | "reject"} action */
function judge(action) {
  const body = { concept: unquoted(concept.value), photos: [...state.selected] };
  if (body.concept) change(action, body).catch(report);
  else concept.focus();
}

watch(
  ({ selected }) => [selected],
  ({ selected: { size }, route }) => {
    if (size && bar.hidden) concept.value = named(route.q)?.name ?? "";
    bar.hidden = !size;
    fill($("#selected"), `${number(size)} selected`);
  },
);
complete(concept, suggestConcepts);
$("#select-all").addEventListener("click", () => busy(selectAll()).catch(report));
$("#select-none").addEventListener("click", selectNone);
$("#download-all").addEventListener("click", () => download([...state.selected]));
$("#confirm-all").addEventListener("click", () => judge("confirm"));
$("#reject-all").addEventListener("click", () => judge("reject"));
