import { useEffect } from "react";
import { call } from "../api/client";
import { toFailure } from "../api/failure";
import { reconnecting } from "../api/notices";
import { Intake } from "../files/intake";
import { report } from "../kit/toasts";
import { createStore, type Store } from "../lib/store";
import { DraftKeeper } from "./DraftKeeper";

/** A conversation, or the new chat in a project or in none. */
export type ChatPlace = { conversation?: string; project?: string };
/** `model` is the one that was picked in the composer, if any. */
export type ChatDraft = { keeper: DraftKeeper; intake: Intake; model: Store<string | undefined> };

const SHOWN_BY_THE_PAGE = ["not_found", "storage_damaged", "runtime_unreachable"];

// Kept for the life of the page, so that an upload or a save can finish after its chat is left.
const drafts = new Map<string, ChatDraft>();

// What could not be saved while the runtime was away is saved when it is back, where it may be joined
// to what another device typed meanwhile.
reconnecting.subscribe(() => {
  if (reconnecting.get()) return;
  for (const { keeper } of drafts.values()) void keeper.flush().then(() => keeper.load());
});

export function draftOf(place: ChatPlace): ChatDraft {
  const key = place.conversation ?? `new ${place.project}`;
  const draft = drafts.get(key) ?? createDraft(place);
  drafts.set(key, draft);
  return draft;
}

function createDraft(place: ChatPlace): ChatDraft {
  const keeper = new DraftKeeper({
    load: () => call("drafts.get", place),
    save: (draft) => call("drafts.save", { ...place, draft }),
    onFailure(error) {
      if (!SHOWN_BY_THE_PAGE.includes(toFailure(error).code)) report(error);
    },
  });
  const intake = new Intake({ attachment: true }, (documents) => {
    const ids = [...keeper.draft.get().attachments, ...documents.map(({ id }) => id)];
    keeper.edit({ attachments: [...new Set(ids)] });
  });
  return { keeper, intake, model: createStore<string | undefined>(undefined) };
}

export function useDraft(place: ChatPlace): ChatDraft {
  const draft = draftOf(place);
  useEffect(() => {
    const flush = () => void draft.keeper.flush();
    const load = () => void draft.keeper.load();
    load();
    // Another tab may have changed or sent this draft meanwhile.
    addEventListener("focus", load);
    addEventListener("pagehide", flush);
    addEventListener("blur", flush);
    document.addEventListener("visibilitychange", flush);
    return () => {
      removeEventListener("focus", load);
      removeEventListener("pagehide", flush);
      removeEventListener("blur", flush);
      document.removeEventListener("visibilitychange", flush);
      flush();
    };
  }, [draft]);
  return draft;
}
