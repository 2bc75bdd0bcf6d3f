import type { Page } from "@playwright/test";
import type { Upload } from "../../src/api/generated.ts";

type Queued = { title: string | null; text: string | null; uploads: Upload[]; refused: unknown[] };
type Part = { upload: string; offset: number; base64: string; last: boolean };
type Arguments = {
  command: string;
  input: unknown;
  channel: { onmessage(notices: unknown[]): void };
  event: string;
  handler: number;
  part: Part;
  blob: string;
};

declare global {
  interface Window {
    android: { bars: unknown[]; parts: number; share(share: Queued): void };
  }
}

/** Runs in the page. Plays the app's commands, with the test's server as the runtime. */
function playShell(waiting: Queued[]) {
  const callbacks: Array<() => void> = [];
  const sent = new Map<string, Uint8Array<ArrayBuffer>[]>();
  let onShared: (() => void) | undefined;
  const post = async (path: string, type: string, body: BodyInit) => {
    const response = await fetch(path, { method: "POST", headers: { "content-type": type }, body });
    const output = await response.json();
    if (!response.ok) throw output.error;
    return output;
  };
  const commands: Record<string, (given: Arguments) => unknown> = {
    call: ({ command, input }) =>
      post(`/api/${command}`, "application/json", JSON.stringify(input)),
    listen({ channel }) {
      new EventSource("/api/events").onmessage = ({ data }) =>
        channel.onmessage([JSON.parse(data)]);
    },
    "plugin:event|listen"({ event, handler }) {
      if (event === "shared") onShared = callbacks[handler];
    },
    take_shares: () => waiting.splice(0).map((share) => ({ ...share, url: null, paths: [] })),
    paint_bars: (look) => window.android.bars.push(look),
    download: async ({ blob }) => (await fetch(`/api/blobs/${blob}`)).arrayBuffer(),
    async upload_part({ part: { upload, offset, base64, last } }) {
      const parts = sent.get(upload) ?? [];
      if (new Blob(parts).size !== offset) throw new Error("A part is missing.");
      parts.push(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
      sent.set(upload, parts);
      window.android.parts++;
      if (!last) return null;
      return (await post("/api/blobs", "application/octet-stream", new Blob(parts))).blob;
    },
  };
  window.android = {
    bars: [],
    parts: 0,
    share(share) {
      waiting.push(share);
      onShared?.();
    },
  };
  Object.assign(window, {
    __TAURI_INTERNALS__: {
      transformCallback: (callback: () => void) => callbacks.push(callback) - 1,
      async invoke(name: string, given: Arguments) {
        const command = commands[name];
        if (!command) throw new Error(`The Android app has no command ${name}.`);
        return command(given);
      },
    },
  });
}

/** Opens the page anew as the Android app's, with shares that came before it had loaded. */
export async function openOnAndroid(page: Page, waiting: Queued[] = []) {
  await page.addInitScript(playShell, waiting);
  await page.reload();
  await page.waitForFunction(() => window.android.bars.length > 0);
}

/** As MainActivity.kt does. Says whether the page took it. */
export function offerBack(page: Page) {
  return page.evaluate(() => !dispatchEvent(new Event("android-back", { cancelable: true })));
}
