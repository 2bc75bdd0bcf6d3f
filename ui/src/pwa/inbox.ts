/**
 * Where the service worker leaves a share until the user has seen it. It is the browser's own
 * storage, so nothing has reached the runtime, and it outlasts being signed out or offline.
 */
const INBOX = "baleen-shares";

/** In place of a share that the browser could not hold. */
export const LOST = { unreadable: 400, tooLarge: 413 } as const;

export async function hold(request: Request) {
  const inbox = await caches.open(INBOX);
  const key = `/share/${Date.now()}-${crypto.randomUUID()}`;
  const headers = { "content-type": request.headers.get("content-type") ?? "" };
  try {
    await inbox.put(key, new Response(await request.blob(), { headers }));
  } catch (error) {
    const full = error instanceof DOMException && error.name === "QuotaExceededError";
    await inbox.put(key, new Response(null, { status: full ? LOST.tooLarge : LOST.unreadable }));
  }
}

export type Held = { key: string; open(): Promise<Response | undefined>; drop(): void };

/** Oldest first. A page that is no secure context has no inbox. */
export async function held(): Promise<Held[]> {
  if (!isSecureContext || !(await caches.has(INBOX))) return [];
  const inbox = await caches.open(INBOX);
  return (await inbox.keys()).map((request) => ({
    key: request.url,
    open: () => inbox.match(request),
    drop: () => void inbox.delete(request),
  }));
}
