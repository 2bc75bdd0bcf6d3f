import { http } from "./http";
import { ipc } from "./ipc";

export { hasWorker } from "./http";
export type { Incoming, Share } from "./types";

/** The only place that knows whether the UI runs in the window or in a browser. */
export const transport = "__TAURI_INTERNALS__" in window ? ipc : http;
