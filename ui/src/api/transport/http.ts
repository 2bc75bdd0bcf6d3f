import { failure } from "../failure";
import type { Fault, Notice } from "../generated";
import { watchPageDrops } from "./pageDrops";
import type { Transport } from "./types";

const RETRY_MS = { first: 250, longest: 3000 };
/** Browsers allow 64 KiB of `keepalive` bodies, and a character takes up to three bytes. */
const KEEPALIVE_CHARACTERS = 20_000;

async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, init).catch(() => {
    throw failure("runtime_unreachable");
  });
  if (response.ok) return response;
  const body: { error?: Fault } | null = await response.json().catch(() => null);
  // A refusal without a fault comes from a proxy in front of the runtime.
  const code = response.status === 413 ? "too_large" : "runtime_unreachable";
  throw body?.error?.code ? body.error : failure(code, `HTTP ${response.status}`);
}

export const http: Transport = {
  mayReadToken: false,

  async call(command, input) {
    const body = JSON.stringify(input);
    const response = await request(command, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
      // The last save of a draft has to outlive the page.
      keepalive: command === "drafts.save" && body.length < KEEPALIVE_CHARACTERS,
    });
    return response.json();
  },

  listen(onNotice, onDropped) {
    let delay = RETRY_MS.first;
    const connect = () => {
      const source = new EventSource("/api/events");
      source.onmessage = (event: MessageEvent<string>) => {
        delay = RETRY_MS.first;
        onNotice(JSON.parse(event.data) as Notice);
      };
      // EventSource gives up for good after an error status, so the retry is ours.
      source.onerror = () => {
        source.close();
        onDropped();
        setTimeout(connect, delay);
        delay = Math.min(delay * 2, RETRY_MS.longest);
      };
    };
    connect();
  },

  async upload(file) {
    const headers = { "content-type": "application/octet-stream" };
    return (await request("blobs", { method: "POST", headers, body: file })).json();
  },

  download: async (blob) => (await request(`blobs/${blob}`)).blob(),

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
