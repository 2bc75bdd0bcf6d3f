import { failure } from "../failure";
import type { Fault, Notice } from "../generated";
import { watchPageDrops } from "./pageDrops";
import type { Transport } from "./types";

const RETRY_MS = { first: 250, longest: 3000 };
/** Browsers allow 64 KiB of `keepalive` bodies, and a character takes up to three bytes. */
const KEEPALIVE_CHARACTERS = 20_000;

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => {
    throw failure("runtime_unreachable");
  });
  if (response.ok) return response;
  if (response.status === 401) await (await import("../../pwa/signOut")).signOut();
  const body: { error?: Fault } | null = await response.json().catch(() => null);
  // A refusal without a fault comes from a proxy in front of the runtime.
  const code = response.status === 413 ? "too_large" : "runtime_unreachable";
  throw body?.error?.code ? body.error : failure(code, `HTTP ${response.status}`);
}

export async function send(command: string, input: unknown, signal?: AbortSignal) {
  const body = JSON.stringify(input);
  const response = await request(`/api/${command}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
    signal,
    // The last save of a draft has to outlive the page.
    keepalive: command === "drafts.save" && body.length < KEEPALIVE_CHARACTERS,
  });
  return response.json().catch(() => {
    throw failure("runtime_unreachable");
  }) as Promise<unknown>;
}

/** Whether the page can open without the runtime. Never in the window, which registers no worker. */
export const hasWorker = () => Boolean(navigator.serviceWorker?.controller);

let source: EventSource | undefined;
let offline: Promise<typeof import("../../pwa/offline")> | undefined;

export const stream = {
  isOpen: () => source?.readyState === EventSource.OPEN,
  /** For one that has died, or hangs, without saying so. */
  restart: () =>
    source?.readyState !== EventSource.CLOSED && source?.dispatchEvent(new Event("error")),
};

export const http: Transport = {
  mayReadToken: false,

  async call(command, input) {
    if (!hasWorker()) return send(command, input);
    offline ??= import("../../pwa/offline");
    return (await offline).callOrRecall(command, input);
  },

  listen(onNotice, onDropped) {
    let delay = RETRY_MS.first;
    const connect = () => {
      source = new EventSource("/api/events");
      source.onmessage = (event: MessageEvent<string>) => {
        delay = RETRY_MS.first;
        onNotice(JSON.parse(event.data) as Notice);
      };
      // EventSource gives up for good after an error status, so the retry is ours.
      source.onerror = () => {
        source?.close();
        onDropped();
        setTimeout(connect, delay);
        delay = Math.min(delay * 2, RETRY_MS.longest);
      };
    };
    connect();
    void import("../../pwa/start").then(({ start }) => start());
  },

  async upload(file) {
    const headers = { "content-type": "application/octet-stream" };
    return (await request("/api/blobs", { method: "POST", headers, body: file })).json();
  },

  download: async (blob) => (await request(`/api/blobs/${blob}`)).blob(),

  async saveFile(name, text) {
    const href = `data:application/octet-stream,${encodeURIComponent(text)}`;
    Object.assign(document.createElement("a"), { href, download: name }).click();
    return null;
  },

  async openLink(url) {
    window.open(url, "_blank", "noopener,noreferrer");
  },

  watchDrops: async (listener) => watchPageDrops(listener),

  watchShares: (onShare) =>
    void import("../../pwa/waitingShares").then(({ offerWaiting }) => offerWaiting(onShare)),
};
