// Where the page comes from, on loopback: a real `tablesight serve`, or a plain host of `dist/web`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { launch } from "./chromium.js";

export const ROOT = join(import.meta.dirname, "../..");
const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "release/tablesight");
const FOLDER = "/our club/tools/";
const KINDS = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export const sample = (name) => join(ROOT, "samples", name);
export const run = (...words) => execFileSync(PROGRAM, words, { stdio: "pipe" });
export const reply = (...words) => JSON.parse(run(...words, "--json"));

const SCRATCH = mkdtempSync(join(tmpdir(), "tablesight-"));
// Not after each test, since a browser may still be writing there as it ends.
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));
export const scratch = () => mkdtempSync(`${SCRATCH}/`);

export async function laptop(t, ...words) {
  const env = { ...process.env, XDG_DATA_HOME: scratch() };
  const server = spawn(PROGRAM, ["serve", "--listen", "127.0.0.1:0", ...words], { env, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const ended = once(server, "exit").then(([code]) => [`it exited with ${code}`]);
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/\?key=[0-9a-f]{32}$/);
  return url;
}

/** A laptop, with phones in Chromium. */
export async function serve(t, ...words) {
  const [url, open] = [await laptop(t, ...words), await launch(t)];
  return { url, join: (address = url) => open(address) };
}

/** It sends no header but the type, and compresses nothing. `edit` may change a file, or hold it back. */
export async function host(t) {
  const site = { sent: [], edit: (_name, bytes) => bytes };
  const server = createServer(async ({ url }, response) => {
    const name = decodeURI(url).slice(FOLDER.length) || "index.html";
    const file = join(ROOT, "dist/web", name);
    if (!decodeURI(url).startsWith(FOLDER) || !existsSync(file)) return response.writeHead(404).end();
    // What Firefox's driver imports is a second copy, with no core behind it.
    const handle = Buffer.from(name === "link.js" ? "window.link = { look };" : "");
    const bytes = await site.edit(name, Buffer.concat([readFileSync(file), handle]));
    site.sent.push({ name, bytes: bytes.length });
    response.writeHead(200, { "content-type": KINDS[extname(name)] ?? "application/octet-stream" }).end(bytes);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const cut = () => server.close().closeAllConnections();
  t.after(cut);
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}${encodeURI(FOLDER)}`, cut });
}

/** A phone that has been to the page once, and has no network now. */
export async function alone(t, browser = launch) {
  const site = await host(t);
  const phone = await (await browser(t))(site.url);
  await phone.until(() => document.body.dataset.stored);
  site.cut();
  await phone.reload();
  await phone.sees("Snap and measure");
  return phone;
}
