// What scripts/package-web makes of src/browser and src/host/browser.rs.

export default function init(from: { module_or_path: WebAssembly.Module; memory?: WebAssembly.Memory }): Promise<{ memory: WebAssembly.Memory }>;
export function start_threads(...words: unknown[]): void;
export function run(...words: unknown[]): void;
export function answer(...words: unknown[]): void;
export function request(...words: unknown[]): Uint8Array;
