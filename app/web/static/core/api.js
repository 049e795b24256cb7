// Requests to the server. Addresses are relative, so each carries the page's token.

import { state, update } from "./store.js";

/** The server understood, and said no. Asking again would not help. */
export class Refusal extends Error {}

const GONE = "petrilens does not answer. If you stopped it, run “petrilens serve” again.";

let pending = 0;

/** Whether no request is on its way. */
export const isIdle = () => pending === 0;

/**
 * @param {string} path
 * @param {Record<string, string | number | boolean>} parameters
 * @param {AbortSignal} [signal]
 */
export function get(path, parameters = {}, signal) {
  const texts = Object.entries(parameters).map(([key, value]) => [key, String(value)]);
  return request(`${path}?${new URLSearchParams(texts)}`, { signal });
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export const post = (path, body = {}, signal) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

/**
 * The address of a photo's thumbnail, original and so on.
 * @param {string} id
 * @param {string} part
 */
export const photoPart = (id, part) => `photos/${encodeURIComponent(id)}/${part}`;

/** @param {string} id */
export const thumbnail = (id) => photoPart(id, "thumbnail");

/**
 * @param {string} address
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function request(address, options) {
  pending++;
  try {
    const response = await fetch(address, options);
    const isJson = response.headers.get("Content-Type") === "application/json";
    const answer = await (isJson ? response.json() : response.text());
    options.signal?.throwIfAborted();
    if (response.ok) return answer;
    if (!isJson) throw new Error(answer || response.statusText);
    throw new (response.status < 500 ? Refusal : Error)(answer.error);
  } catch (error) {
    throw error instanceof TypeError ? new Error(GONE) : error;
  } finally {
    pending--;
  }
}

/** Resolves once the grid's thumbnails have come. Heavy requests wait, so as not to delay them. */
export async function thumbnailsShown() {
  await Promise.resolve(); // The grid draws in the same update.
  const images = [...document.images].filter((image) => image.closest("#grid"));
  await Promise.allSettled(images.map((image) => image.decode()));
}

/** A function that returns a signal, and aborts the one that it returned before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/**
 * Shows that the page is at work until the promise settles.
 * @template T
 * @param {Promise<T>} promise
 */
export async function busy(promise) {
  update({ waiting: state.waiting + 1 });
  try {
    return await promise;
  } finally {
    update({ waiting: state.waiting - 1 });
  }
}

/** @param {unknown} error */
export const wasAborted = (error) => error instanceof Error && error.name === "AbortError";

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Tells the user why what they asked for was not done.
 * @param {unknown} error
 */
export function report(error) {
  if (!wasAborted(error)) update({ notice: { text: messageOf(error), failed: true } });
}

/**
 * Tells the user why something could not be read. Unless it was refused, all is read again soon.
 * @param {unknown} error
 */
export function retryLater(error) {
  if (error instanceof Refusal) report(error);
  else if (!wasAborted(error)) update({ fault: messageOf(error) });
}
