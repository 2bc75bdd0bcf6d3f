import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Fault, Upload } from "../generated";
import type { Share } from "./types";

type Queued = Record<"title" | "text" | "url", string | null> & {
  paths: string[];
  uploads: Upload[];
  refused: Fault[];
};

export async function watchShares(onShare: (share: Share) => void) {
  const take = async () => {
    for (const { title, text, url, paths, uploads, refused } of await invoke<Queued[]>(
      "take_shares",
    )) {
      onShare({
        title: title ?? undefined,
        text: text ?? undefined,
        url: url ?? undefined,
        files: paths.length > 0 ? { paths } : uploads.length > 0 ? { uploads } : undefined,
        refused,
        needsConfirming: false,
        // The user's own files stay where they are, and a copy that is not used is swept away.
        done() {},
      });
    }
  };
  await listen("shared", take);
  await take();
}
