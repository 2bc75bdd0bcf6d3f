/** A phone that leaves its network is told nothing: requests hang and the stream goes quiet. */
import { toFailure } from "../api/failure";
import { reconnecting } from "../api/notices";
import { send, stream } from "../api/transport/http";

const ANSWER_WITHIN_MS = 3000;
const SLOW_MS = 1000;
const EVERY_MS = { connected: 30_000, dropped: 3000 };

let checking = false;
let next: ReturnType<typeof setTimeout> | undefined;

/** Asks the runtime itself, which also finds out that the device was revoked. */
async function check() {
  if (checking || document.hidden) return;
  checking = true;
  const answers = await send("app.status", {}, AbortSignal.timeout(ANSWER_WITHIN_MS)).then(
    () => true,
    (error) => toFailure(error).code !== "runtime_unreachable",
  );
  const believed = !reconnecting.get();
  if (answers !== believed) stream.restart();
  checking = false;
  clearTimeout(next);
  next = setTimeout(check, answers && believed ? EVERY_MS.connected : EVERY_MS.dropped);
}

export function checkIfSlow<T>(request: Promise<T>): Promise<T> {
  const timer = setTimeout(check, SLOW_MS);
  return request.finally(() => clearTimeout(timer));
}

export function watchConnection() {
  addEventListener("online", check);
  addEventListener("offline", check);
  document.addEventListener("visibilitychange", check);
  reconnecting.subscribe(() => reconnecting.get() && void check());
  void check();
}
