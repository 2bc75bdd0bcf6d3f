/** What only a browser does. It loads after the first frame, and never in the window. */
import type { Notice } from "../api/generated";
import { onNotice } from "../api/notices";
import { hasWorker } from "../api/transport/http";
import { mirror } from "./mirror";
import { offerUpdate } from "./update";
import { wantsWorker } from "./wanted";
import { watchConnection } from "./watchdog";

/** The worker fetches every file of the app, which must not compete with the first question. */
const REGISTER_AFTER_MS = 2000;

export function start() {
  watchConnection();
  onNotice(follow);
  // Plain HTTP has no service worker, and a private window may refuse one. The app then works online only.
  const workers = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  workers?.addEventListener("controllerchange", () => follow({ type: "reset" }));
  if (workers && wantsWorker())
    setTimeout(() => enlist(workers).catch(() => {}), REGISTER_AFTER_MS);
  // The stream's first notice may have come before this module.
  if (hasWorker()) follow({ type: "reset" });
}

/** A page that was loading as the worker took over, or was force-reloaded, would keep no copy. */
async function enlist(workers: ServiceWorkerContainer) {
  await workers.register("/sw.js");
  const { active } = await workers.ready;
  if (!workers.controller) active?.postMessage("claim");
}

function follow(notice: Notice) {
  // An upgrade restarts the runtime, and so the stream. Failing to look is no news.
  if (notice.type === "reset") offerUpdate().catch(() => {});
  if (!hasWorker()) return;
  mirror(notice);
  if (notice.type === "reset") void import("./offline").then(({ drafts }) => drafts.catchUp());
}
