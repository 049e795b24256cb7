// Nothing is stored by accident: a control marked `data-stores` ignores the second click of a
// double click, which may have been meant for what lay there before, and a key that is held down.

/** @param {Event} event */
function ignore(event) {
  if (!(event.target instanceof Element && event.target.closest("[data-stores]"))) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", (event) => event.detail > 1 && ignore(event), { capture: true });
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), {
  capture: true,
});
