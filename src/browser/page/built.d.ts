// What scripts/package-web puts at the top of offline.js. Each large file is under the name that the page asks for.
declare const BUILD: { version: string; small: string[]; large: Record<string, string> };

// And at the top of worker.js, from src/browser and src/host/browser.rs.
declare const wasm_bindgen: ((from: { module_or_path: WebAssembly.Module; memory?: WebAssembly.Memory }) => Promise<{ memory: WebAssembly.Memory }>) &
  Record<Entry, (...words: unknown[]) => Uint8Array | undefined>;
type Entry = "start_threads" | "run" | "answer" | "request";
