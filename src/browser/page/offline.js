// The service worker. It keeps one whole version of the page, and serves that under the headers that threads need.

/* global BUILD */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** The large files have a cache of their own, so that an update loads only those that have changed. */
const [SMALL, LARGE] = [`${scope} ${BUILD.version}`, `${scope} large`];
const HEADERS = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
  // No photo can leave the phone.
  "content-security-policy":
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; connect-src 'self'; worker-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'",
};

/** @type {(name: string) => string} */
const address = (name) => new URL(name, scope).href;
const largeFiles = Object.values(BUILD.large).map(address);

async function install() {
  await (await caches.open(SMALL)).addAll(BUILD.small.map((name) => new Request(address(name), { cache: "reload" })));
  // A first visit starts without them. An update waits until it is whole, since the next start may have no network.
  if (!worker.registration.active) return;
  const large = await caches.open(LARGE);
  for (const file of largeFiles) if (!(await large.match(file))) await large.add(file);
}

async function forgetOtherVersions() {
  for (const name of await caches.keys()) if (name.startsWith(`${scope} `) && ![SMALL, LARGE].includes(name)) await caches.delete(name);
  const large = await caches.open(LARGE);
  for (const { url } of await large.keys()) if (!largeFiles.includes(url)) await large.delete(url);
}

/**
 * @param {FetchEvent} event
 * @param {string} name
 * @returns {Promise<Response>}
 */
async function serve(event, name) {
  const large = BUILD.large[name];
  const [cache, url] = [await caches.open(large ? LARGE : SMALL), address(large ?? name)];
  let response = await cache.match(url, { ignoreVary: true });
  const from = response ? "cache" : "network";
  if (!response) {
    response = await fetch(url);
    // With no room to keep it, the page still runs while there is a network.
    if (response.ok) event.waitUntil(cache.put(url, response.clone()).catch(() => {}));
  }
  const headers = { "content-type": response.headers.get("content-type") ?? "", "x-from": from, ...HEADERS };
  return new Response(response.body, { status: response.status, headers });
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(forgetOtherVersions()));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const path = event.request.url.split(/[?#]/)[0] ?? "";
  const name = path.slice(scope.length).replace(/^index\.html$/, "");
  const isOurs = path.startsWith(scope) && (Object.hasOwn(BUILD.large, name) || BUILD.small.includes(`./${name}`));
  if (isOurs) event.respondWith(serve(event, name));
});
