/** Keeps the page's own files, so that it works offline. No manifest ever passes through here. */

export {};

declare const self: ServiceWorkerGlobalScope;
/** Written by the build. Each name holds a hash of its content. */
declare const ASSETS: string[];

const page = self.registration.scope;
const assets = ASSETS.map((name) => new URL(name, page).href);
/** Caches belong to the whole host, which may serve other copies of the page. */
const cachePrefix = `kubefit ${page} `;
const cacheName = cachePrefix + ASSETS.join();

/** How long a visit waits for the host before it takes the stored page. */
const PATIENCE_MS = 3000;

async function store(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll([new Request(page, { cache: "no-cache" }), ...assets]);
  await self.skipWaiting();
}

async function dropOlderBuilds(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
}

async function stored(url: string): Promise<Response> {
  return (await caches.match(url, { cacheName, ignoreVary: true })) ?? fetch(url);
}

/** The host comes first, so that a visit gets the newest build. */
async function newestPage(request: Request): Promise<Response> {
  const fromHost = fetch(request);
  const kept = await caches.match(page, { cacheName, ignoreVary: true });
  if (!kept) return fromHost;
  const whole = fromHost.then(async (response) => {
    // A host may also hang in the middle of the page.
    await response.clone().arrayBuffer();
    return response.status < 400 ? response : kept;
  });
  const tooLate = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([whole.catch(() => kept), tooLate]);
}

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (assets.includes(url)) event.respondWith(stored(url));
  else if (url === page || url === `${page}index.html`) event.respondWith(newestPage(event.request));
});
