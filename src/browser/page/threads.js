// The core's threads. Each is a worker, and only the page can start one without waiting.

/** @typedef {(verb: string, key: string, bytes: Uint8Array) => Promise<Uint8Array | undefined>} Helper */

/** More are a phone's slow cores, which only hold the others up. */
const MOST_THREADS = 6;

/** @type {Worker[]} */
const idle = [];
/** @type {{ module: WebAssembly.Module, memory?: WebAssembly.Memory, fail: (cause: string) => void, help: Helper }} */
let core;

/** Has a "wake" event whenever there is something new to show. */
export const changes = new EventTarget();

/**
 * @param {WebAssembly.Module} module
 * @param {(cause: string) => void} fail The core cannot go on.
 * @param {Helper} help
 */
export async function start(module, fail, help) {
  let hasFailed = false;
  /** @param {string} cause */
  const failOnce = (cause) => {
    if (!hasFailed) fail(cause);
    hasFailed = true;
  };
  core = { module, fail: failOnce, help };
  await call("start_threads", Math.min(navigator.hardwareConcurrency, MOST_THREADS));
}

/**
 * On a worker of its own, so it may wait as long as it likes. A file is passed as its bytes.
 * @param {Entry} entry
 * @param {unknown[]} words
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export function call(entry, ...words) {
  const worker = idle.pop() ?? new Worker("worker.js");
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => core.fail(event.message ?? "a worker did not start");
    worker.onmessage = ({ data }) => {
      if (data.kind !== "done") return hear(data);
      idle.push(worker);
      if (data.refusal === undefined) resolve(data.answer);
      else reject(new Error(data.refusal));
    };
    worker.postMessage({ module: core.module, memory: core.memory, entry, words });
  });
}

/** @param {MessageEvent["data"]} message */
function hear(message) {
  if (message.kind === "memory") core.memory = message.memory;
  else if (message.kind === "spawn") call("run", message.work);
  else if (message.kind === "wake") changes.dispatchEvent(new Event("wake"));
  else if (message.kind === "fail") core.fail(message.cause);
  else {
    core.help(message.verb, message.key, message.bytes).then(
      (bytes) => call("answer", message.asker, bytes, undefined),
      (error) => call("answer", message.asker, undefined, String(error?.name)),
    );
  }
}
