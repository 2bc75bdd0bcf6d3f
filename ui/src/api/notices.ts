import { createStore } from "../lib/store";
import type { Notice } from "./generated";
import { transport } from "./transport";

const listeners = new Set<(notice: Notice) => void>();

export const reconnecting = createStore(false);

export function onNotice(listener: (notice: Notice) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** If the stream does not open, reads go ahead and report why. */
const WITHOUT_A_STREAM_MS = 300;

let onListening = () => {};

/** A read made before the stream opens could miss a change, and would have to be made again. */
export const listening = new Promise<void>((resolve) => {
  onListening = resolve;
});

/** Opens the page's one stream of notices. */
export function startNotices() {
  setTimeout(onListening, WITHOUT_A_STREAM_MS);
  transport.listen(
    (notice) => {
      onListening();
      reconnecting.set(false);
      for (const listener of listeners) listener(notice);
    },
    () => reconnecting.set(true),
  );
}
