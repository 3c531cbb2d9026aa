// Starts the page when it has no laptop: its service worker, its core, and then the same screens as ever.

import { find, make } from "./dom.js";
import * as storage from "./storage.js";
import { start } from "./threads.js";

const RETRY_MS = 3000;
/** A module of one SIMD instruction. */
const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
const UNFIT =
  "This browser cannot run tablesight. Open this address in Safari 16.4 or later, Chrome or Firefox, and not inside another app. It must begin with https.";

const loading = make("p", "note");
loading.id = "loading";
find("panel", HTMLElement).append(loading);

/**
 * In place of every screen.
 * @param {string} words
 * @param {boolean} [canReload]
 */
function halt(words, canReload = false) {
  const reload = Object.assign(make("button", "main", "Load it again"), { onclick: () => location.reload() });
  const notice = make("dialog", "halt", make("p", "", words), ...(canReload ? [reload] : []));
  document.querySelector(".halt")?.remove();
  document.body.appendChild(notice).showModal();
  notice.oncancel = (event) => event.preventDefault();
}

/** @returns {Promise<never>} */
function reload() {
  location.reload();
  return new Promise(() => {});
}

/** A game has one writer, so a second tab waits for the first to close. */
async function beTheOnlyTab() {
  const timer = setTimeout(halt, 1000, "tablesight is open in another tab. Go on there, or close that one.");
  await new Promise((held) => navigator.locks.request("tablesight", () => new Promise(held)));
  clearTimeout(timer);
  document.querySelector(".halt")?.remove();
}

/** Threads may share memory only under headers that no static host sends, so the service worker adds them. */
async function isolate() {
  const { serviceWorker } = navigator;
  const registration = (await serviceWorker.getRegistration()) ?? undefined;
  const isOurs = registration?.scope === new URL(".", location.href).href;
  if (isOurs && registration.waiting) {
    // An update is taken only here, before anything is open.
    const taken = new Promise((resolve) => (serviceWorker.oncontrollerchange = resolve));
    registration.waiting.postMessage("take over");
    if (serviceWorker.controller) await taken;
    return reload();
  }
  if (isOurs && serviceWorker.controller && crossOriginIsolated) {
    sessionStorage.removeItem("isolating");
    return void registration.update().catch(() => {});
  }
  if (sessionStorage.getItem("isolating")) {
    sessionStorage.removeItem("isolating");
    throw new Error(UNFIT);
  }
  const { installing, waiting, active } = await serviceWorker.register("offline.js");
  const worker = active ?? waiting ?? installing;
  while (worker?.state !== "activated") {
    if (!worker || worker.state === "redundant") throw new Error("The page could not be stored. Check the network, and that the phone has room.");
    await new Promise((resolve) => (worker.onstatechange = resolve));
  }
  sessionStorage.setItem("isolating", "yes");
  return reload();
}

/**
 * It keeps trying, since a club's wifi comes and goes.
 * @param {string} name
 * @param {string} doing
 * @returns {Promise<Response>} Once the whole of it is on this phone.
 */
async function load(name, doing) {
  for (;;) {
    try {
      const response = await fetch(name);
      if (!response.ok || !response.body) throw new Error(response.statusText);
      if (response.headers.get("x-from") === "cache") return response;
      let bytes = 0;
      const counted = new TransformStream({
        transform(chunk, onward) {
          bytes += chunk.length;
          loading.textContent = `${doing}: ${Math.round(bytes / 1e6)} MB so far.`;
          onward.enqueue(chunk);
        },
      });
      const whole = await new Response(response.body.pipeThrough(counted)).arrayBuffer();
      loading.textContent = "";
      return new Response(whole);
    } catch {
      loading.textContent = `${doing}: waiting for the network.`;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @param {string} cause */
async function fail(cause) {
  // Or the photo that it failed on would be taken up again.
  await Promise.allSettled(["photos/snap", "photos/game/"].map((key) => storage.perform("delete", key, new Uint8Array())));
  halt(`That step failed inside tablesight (${cause}). Your saved games are safe.`, true);
}

try {
  if (!("serviceWorker" in navigator && "DecompressionStream" in window && WebAssembly.validate(new Uint8Array(SIMD)))) throw new Error(UNFIT);
  await beTheOnlyTab();
  await isolate();
  if (!("SharedArrayBuffer" in window)) throw new Error(UNFIT);
  const packed = await load("core.wasm.gz", "Loading tablesight");
  const module = await WebAssembly.compile(await new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  /** @type {() => Promise<Response>} */
  const judge = () => load("judge.onnx", "Loading the rest, for faint bases and for use with no network");
  /** @type {Promise<unknown>} Once it is stored, it need not be held. */
  let stored = Promise.resolve();
  await start(module, fail, async (verb, key, bytes) => {
    if (verb !== "load") return storage.perform(verb, key, bytes);
    return new Uint8Array(await (await stored.then(judge)).arrayBuffer());
  });
  stored = judge().then(({ body }) => body?.cancel());
  stored.then(() => (document.body.dataset.stored = "all"));
  await import("./main.js");
} catch (error) {
  halt(error instanceof Error ? error.message : String(error), true);
}
