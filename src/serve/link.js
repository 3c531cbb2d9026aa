// Every request to the laptop. src/browser/page/link.js answers the same with none.

/** @import { Gesture, Look } from "./types.js" */

/** The laptop answers a quiet game's look in 25 s, so a longer silence is a lost network. */
const LOOK_MS = 32_000;
const GESTURE_MS = 20_000;
/** A request that fails sooner than this never left the phone. */
const AT_ONCE_MS = 500;
export const NO_ANSWER = "The laptop did not answer. Check the wifi, and look whether it was done before you try again.";

class Refusal extends Error {
  /**
   * @param {number} status 0 if no answer came.
   * @param {string} [words]
   */
  constructor(status, words = NO_ANSWER) {
    super(words);
    this.status = status;
  }
}

/** @returns {string} The same after a reload, so that the phone keeps its side and its snap. */
function ownName() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    const name = localStorage.getItem("phone") ?? fresh;
    localStorage.setItem("phone", name);
    return name;
  } catch {
    return fresh;
  }
}

const pass = { key: new URLSearchParams(location.search).get("key") ?? "", phone: ownName() };

/**
 * @param {string} path
 * @param {Record<string, string | number>} query
 * @returns {string}
 */
function address(path, query) {
  const pairs = Object.entries({ ...pass, ...query }).map(([name, value]) => [name, String(value)]);
  return `/api/${path}?${new URLSearchParams(pairs)}`;
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @param {number} patienceMs
 * @param {AbortController} [stop]
 * @returns {Promise<Blob>}
 */
async function ask(url, options, patienceMs, stop = new AbortController()) {
  const timer = setTimeout(() => stop.abort(), patienceMs);
  try {
    const response = await fetch(url, { ...options, signal: stop.signal });
    if (response.ok) return await response.blob();
    throw new Refusal(response.status, (await response.json()).error);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(0);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Safari does not send a POST again when its idle connection turns out to be closed. The laptop does nothing twice.
 * @template T
 * @param {() => Promise<T>} request
 * @returns {Promise<T>}
 */
async function twice(request) {
  const began = performance.now();
  return request().catch((error) => (error.status === 0 && performance.now() - began < AT_ONCE_MS ? request() : Promise.reject(error)));
}

/**
 * Waits until there is a change from `known`. The screen is sent only if it is among the changes.
 * @param {Look | null} known
 * @param {AbortController} stop
 * @returns {Promise<Look>}
 */
export async function look(known, stop) {
  const next = JSON.parse(await (await ask(address("view", { after: known?.tag ?? "" }), {}, LOOK_MS, stop)).text());
  return { ...next, screen: next.screen ?? known?.screen };
}

/**
 * @param {string} stamp
 * @param {Gesture} gesture
 * @returns {Promise<Look>}
 */
export async function send(stamp, gesture) {
  const options = { method: "POST", body: JSON.stringify({ stamp, gesture }) };
  return JSON.parse(await (await twice(() => ask(address("gesture", {}), options, GESTURE_MS))).text());
}

/**
 * @param {string} route
 * @param {Record<string, number>} [query]
 * @returns {Promise<Blob>}
 */
export function download(route, query = {}) {
  return ask(address(route, query), {}, LOOK_MS);
}

/**
 * Not by `fetch`, which tells nothing of an upload's progress.
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Blob} file
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Look>}
 */
export function upload(route, query, file, onProgress) {
  /** @type {() => Promise<Look>} */
  const post = () =>
    new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", address(route, query));
      request.responseType = "json";
      request.timeout = 5 * LOOK_MS;
      request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      request.onloadend = () => {
        if (request.status === 200) resolve(request.response);
        else reject(new Refusal(request.status, request.response?.error));
      };
      request.send(file);
    });
  return twice(post);
}
