/** What the runtime last answered, kept in the browser's cache for reading offline. */
const COPY = "baleen-copy";

/** Set for the rest of the page's life, so that a write under way cannot bring the copy back. */
let forgotten = false;

const keyOf = (name: string) => `/copy/${encodeURIComponent(name)}`;

export async function recall<T>(name: string): Promise<T | undefined> {
  return (await caches.match(keyOf(name), { cacheName: COPY }))?.json();
}

export async function keep(name: string, value: unknown) {
  if (!forgotten)
    await (await caches.open(COPY)).put(keyOf(name), new Response(JSON.stringify(value)));
}

export async function keepOnly(names: string[]) {
  if (forgotten) return;
  const copy = await caches.open(COPY);
  const wanted = new Set(names.map(keyOf));
  const unwanted = (await copy.keys()).filter(({ url }) => !wanted.has(new URL(url).pathname));
  await Promise.all(unwanted.map((request) => copy.delete(request)));
}

export async function forgetCopy() {
  forgotten = true;
  if (isSecureContext) await caches.delete(COPY);
}
