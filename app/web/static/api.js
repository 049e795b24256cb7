// Requests to the server. Addresses are relative, so each carries the page's token.

import { $, fill, html } from "./dom.js";

export const get = (path, parameters = {}, signal) =>
  request(`${path}?${new URLSearchParams(parameters)}`, { signal });

export const post = (path, body = {}) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export const thumbnail = (id) => `photos/${id}/thumbnail`;

async function request(address, options) {
  const response = await fetch(address, options).catch((error) => {
    throw options.signal?.aborted
      ? error
      : new Error("petrilens does not answer. Run “petrilens serve” again.");
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = await (isJson ? response.json() : response.text());
  options.signal?.throwIfAborted();
  if (!response.ok) throw new Error(isJson ? answer.error : answer);
  return answer;
}

/** A function that returns a signal, and aborts the one that it returned before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

let waiting = 0;

/** Shows that the page is at work until the promise settles. */
export async function busy(promise) {
  document.body.classList.toggle("busy", ++waiting > 0);
  try {
    return await promise;
  } finally {
    document.body.classList.toggle("busy", --waiting > 0);
  }
}

const TOAST_MILLISECONDS = 9000;
let toastTimer;

export function toast(...content) {
  clearTimeout(toastTimer);
  fill($("#toast"), content);
  toastTimer = setTimeout(() => fill($("#toast")), TOAST_MILLISECONDS);
}

export const wasAborted = (error) => error.name === "AbortError";

export function report(error) {
  if (!wasAborted(error)) toast(html("span", { class: "error" }, error.message));
}
