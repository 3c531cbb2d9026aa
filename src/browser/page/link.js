// Every request to the core, when that runs in this page's own workers. src/serve/link.js asks a laptop the same.

/** @import { Gesture, Look } from "./types.js" */

import { call, changes } from "./threads.js";

/** A scan's progress wakes nobody. */
const PROGRESS_MS = 200;

/** Nothing here is ever out of reach. */
export const NO_ANSWER = null;

/**
 * @param {string} route
 * @param {object} [query]
 * @param {Blob} [body]
 */
function ask(route, query = {}, body = new Blob()) {
  return call("request", JSON.stringify({ route, ...query }), body);
}

/** @type {(bytes: Uint8Array) => Look} */
const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/**
 * Waits until there is a change from `known`.
 * @param {Look | null} known
 * @returns {Promise<Look>}
 */
export async function look(known) {
  for (;;) {
    const done = new AbortController();
    const changed = new Promise((resolve) => changes.addEventListener("wake", resolve, { signal: done.signal }));
    const next = parsed(await ask("view", { after: known?.tag ?? "" }));
    const isNew = next.tag !== known?.tag || next.unsaved !== known.unsaved;
    if (!isNew) await (next.work ? Promise.race([changed, new Promise((resolve) => setTimeout(resolve, PROGRESS_MS))]) : changed);
    done.abort();
    if (isNew) return { ...next, screen: next.screen ?? known?.screen };
  }
}

/**
 * @param {Promise<Uint8Array>} request
 * @returns {Promise<Look>}
 */
async function change(request) {
  return parsed(await request.finally(() => changes.dispatchEvent(new Event("wake"))));
}

/**
 * @param {string} stamp
 * @param {Gesture} gesture
 * @returns {Promise<Look>}
 */
export function send(stamp, gesture) {
  return change(ask("gesture", {}, new Blob([JSON.stringify({ stamp, gesture })])));
}

/**
 * @param {string} route
 * @param {Record<string, number>} [query]
 * @returns {Promise<Blob>}
 */
export async function download(route, query) {
  return new Blob([await ask(route, query)]);
}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Blob} file
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Look>}
 */
export function upload(route, query, file, onProgress) {
  onProgress(1);
  return change(ask(route, query, file));
}
