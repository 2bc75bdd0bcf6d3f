/** Commands in a browser that has the service worker, and so can open without the runtime. */
import type { Input } from "../api/client";
import { failure, toFailure } from "../api/failure";
import type { Draft } from "../api/generated";
import { reconnecting } from "../api/notices";
import { send, stream } from "../api/transport/http";
import { draftOf } from "../chat/drafts";
import { LocalDrafts } from "./LocalDrafts";
import { isMirrored, recallAnswer } from "./mirror";
import { checkIfSlow } from "./watchdog";

let connection = new AbortController();
reconnecting.subscribe(() => {
  if (reconnecting.get()) connection.abort();
  else connection = new AbortController();
});

/** For what is safe to give up on when the connection is lost. */
function sendWhileConnected(command: string, input: unknown) {
  if (reconnecting.get()) return Promise.reject(failure("runtime_unreachable"));
  return checkIfSlow(send(command, input, connection.signal));
}

export const drafts = new LocalDrafts(
  localStorage,
  {
    get: (place) => sendWhileConnected("drafts.get", place) as Promise<Draft>,
    save: (place, draft) => sendWhileConnected("drafts.save", { ...place, draft }),
  },
  (place, added) => draftOf(place).keeper.takeIn(added),
);

export async function callOrRecall(command: string, input: unknown): Promise<unknown> {
  if (command === "drafts.save") {
    const { draft, ...place } = input as Input<typeof command>;
    return drafts.save(place, draft).then(() => ({}));
  }
  if (command === "drafts.get") {
    const place = input as Input<typeof command>;
    return drafts.get(place).catch(orElse(async () => drafts.recall(place)));
  }
  if (!isMirrored(command)) {
    if (reconnecting.get()) throw failure("runtime_unreachable");
    return checkIfSlow(send(command, input));
  }
  // Everything is read again when the stream opens, so until then the copy will do.
  const early = stream.isOpen() ? undefined : await recallAnswer(command, input);
  return (
    early ?? sendWhileConnected(command, input).catch(orElse(() => recallAnswer(command, input)))
  );
}

const orElse = (recall: () => Promise<unknown>) => async (error: unknown) => {
  const recalled = toFailure(error).code === "runtime_unreachable" ? await recall() : undefined;
  if (recalled === undefined) throw error;
  return recalled;
};
