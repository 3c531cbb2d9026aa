// One thread of the core. It carries out a call at a time, for threads.js.

/* global wasm_bindgen */

/** @type {(kind: string, rest?: object) => void} */
const post = (kind, rest) => postMessage({ kind, ...rest });

// What src/host/browser.rs calls.
const page = {
  /** @type {(work: number) => void} */
  spawn: (work) => post("spawn", { work }),
  /** @type {(asker: number, verb: string, key: string, bytes: Uint8Array) => void} */
  ask: (asker, verb, key, bytes) => post("ask", { asker, verb, key, bytes: bytes.slice() }),
  /** @type {(cause: string) => void} */
  fail: (cause) => post("fail", { cause }),
  wake: () => post("wake"),
};
Object.assign(globalThis, { page });

/** @param {MessageEvent<{ module: WebAssembly.Module, memory?: WebAssembly.Memory, entry: Entry, words: unknown[] }>} event */
onmessage = async ({ data: { module, memory, entry, words } }) => {
  try {
    const started = await wasm_bindgen({ module_or_path: module, memory });
    if (!memory) post("memory", { memory: started.memory });
  } catch (error) {
    return page.fail(String(error));
  }
  try {
    const read = words.map(async (word) => (word instanceof Blob ? new Uint8Array(await word.arrayBuffer()) : word));
    post("done", { answer: wasm_bindgen[entry](...(await Promise.all(read))) });
  } catch (error) {
    // Nothing unwinds after a trap, so its locks are held for ever.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) page.fail(String(error));
    else post("done", { refusal: error instanceof Error ? error.message : String(error) });
  }
};
