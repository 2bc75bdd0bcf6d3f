/** The service worker: the app's files for when the runtime is out of reach, and the share target. */
import { forgetCopy } from "../src/pwa/copy";
import { hold } from "../src/pwa/inbox";

declare const self: ServiceWorkerGlobalScope;
/** From `build.ts`. */
declare const BUILD: { version: string; files: string[] };

const PREFIX = "baleen-app-";
const APP = PREFIX + BUILD.version;
/** Away from home, a private address does not refuse: it never answers. */
const PAGE_WITHIN_MS = 2000;

self.addEventListener("install", (event) => {
  const store = async () => {
    await (await caches.open(APP)).addAll(BUILD.files);
    await self.skipWaiting();
  };
  event.waitUntil(store());
});

self.addEventListener("activate", (event) => {
  const takeOver = async () => {
    const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== APP);
    await Promise.all(old.map((name) => caches.delete(name)));
    await self.clients.claim();
  };
  event.waitUntil(takeOver());
});

self.addEventListener("message", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, search } = new URL(request.url);
  if (origin !== location.origin) return;
  if (request.mode !== "navigate") {
    const isAppFile = pathname !== "/index.html" && BUILD.files.includes(pathname);
    if (isAppFile) event.respondWith(stored(pathname).then((file) => file ?? fetch(request)));
  } else if (request.method === "POST" && pathname === "/share") {
    event.respondWith(takeShare(request));
  } else if (request.method === "GET" && pathname === "/" && !search) {
    event.respondWith(page());
  }
});

const stored = (path: string) => caches.match(path, { cacheName: APP, ignoreVary: true });

/** The network comes first, so that an upgrade shows, as does another program that took the port. */
async function page(): Promise<Response> {
  const kept = await stored("/index.html");
  if (!kept) return fetch("/");
  const timeout = new Promise<null>((resolve) => setTimeout(resolve, PAGE_WITHIN_MS, null));
  const fresh = await Promise.race([fetch("/", { redirect: "manual" }), timeout]).catch(() => null);
  if (fresh?.status === 401) await forgetCopy();
  // A reverse proxy answers for a runtime that is down.
  return fresh && fresh.status < 500 ? fresh : kept;
}

/** If the browser can hold nothing at all, the runtime's page tells the user so. */
function takeShare(request: Request): Promise<Response> {
  return hold(request).then(
    () => Response.redirect("/", 303),
    () => fetch("/share", { method: "POST" }),
  );
}
