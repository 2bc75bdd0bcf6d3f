import type { Fault } from "../api/generated";
import { reconnecting } from "../api/notices";
import type { Share } from "../api/transport";
import { type Held, held, LOST } from "./inbox";

/** Hands over what the service worker holds: now, and what is still there when the runtime is back. */
export function offerWaiting(onShare: (share: Share) => void) {
  const offer = async () => {
    for (const entry of await held()) {
      const response = await entry.open();
      if (response) onShare(await read(entry, response));
    }
  };
  reconnecting.subscribe(() => reconnecting.get() || void offer());
  return offer();
}

async function read({ key, drop }: Held, response: Response): Promise<Share> {
  const base = { id: key, needsConfirming: true, done: drop };
  const form = response.ok ? await response.formData().catch(() => null) : null;
  if (!form) {
    const code: Fault["code"] = response.status === LOST.tooLarge ? "too_large" : "file_unreadable";
    return { ...base, refused: [{ code, message: "", detail: null }] };
  }
  const [title, text, url] = ["title", "text", "url"].map((name) =>
    form
      .getAll(name)
      .filter((value) => typeof value === "string")
      .join("\n")
      .replaceAll("\r\n", "\n"),
  );
  // A form with no file chosen sends one that has no name and no content.
  const files = form
    .getAll("files")
    .filter((value) => value instanceof File)
    .filter(({ name, size }) => name || size > 0);
  return {
    ...base,
    title,
    text,
    url,
    files: files.length > 0 ? { files } : undefined,
    refused: [],
  };
}
