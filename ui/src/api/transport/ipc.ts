import { Channel, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Notice } from "../generated";
import type { Transport } from "./types";

const RETRY_MS = 1000;
const android = navigator.userAgent.includes("Android") ? () => import("../../android") : undefined;

export const ipc: Transport = {
  mayReadToken: true,

  call: (command, input) => invoke("call", { command, input }),

  listen(onNotice, onDropped) {
    const channel = new Channel<Notice[]>((notices) => {
      for (const notice of notices) onNotice(notice);
    });
    invoke("listen", { channel }).catch(() => {
      onDropped();
      setTimeout(() => ipc.listen(onNotice, onDropped), RETRY_MS);
    });
  },

  upload: async (file) =>
    android
      ? (await android()).upload(file)
      : invoke("upload", new Uint8Array(await file.arrayBuffer())),

  // Where IPC falls back to `postMessage`, bytes arrive as an array of numbers.
  download: async (blob) =>
    new Blob([new Uint8Array(await invoke<ArrayBuffer>("download", { blob }))]),

  saveFile: (name, text) => invoke("save_file", { name, text }),

  openLink: (url) => invoke("open_link", { url }),

  shell: android ? undefined : async () => (await import("./desktop")).shell,
  android,

  watchShares(onShare) {
    void import("./ipcShares").then(({ watchShares }) => watchShares(onShare));
  },

  async watchDrops({ hover, drop }) {
    type Payload = { paths: string[] };
    await Promise.all([
      listen<Payload>("tauri://drag-enter", ({ payload }) => hover(payload.paths.length > 0)),
      listen("tauri://drag-leave", () => hover(false)),
      listen<Payload>("tauri://drag-drop", ({ payload: { paths } }) => {
        hover(false);
        if (paths.length > 0) drop(Promise.resolve({ paths }));
      }),
    ]);
  },
};
