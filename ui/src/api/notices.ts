import { createStore } from "../lib/store";
import type { Notice } from "./generated";
import { transport } from "./transport";

const listeners = new Set<(notice: Notice) => void>();

export const reconnecting = createStore(false);

export function onNotice(listener: (notice: Notice) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Opens the page's one stream of notices. */
export function startNotices() {
  transport.listen(
    (notice) => {
      reconnecting.set(false);
      for (const listener of listeners) listener(notice);
    },
    () => reconnecting.set(true),
  );
}
