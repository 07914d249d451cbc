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

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (assets.includes(url)) event.respondWith(stored(url));
  // The network comes first here, so that a visit gets the newest build.
  else if (url === page || url === `${page}index.html`)
    event.respondWith(fetch(event.request).catch(() => stored(page)));
});
