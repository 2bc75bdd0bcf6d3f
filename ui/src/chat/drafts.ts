import { useEffect } from "react";
import { call } from "../api/client";
import { toFailure } from "../api/failure";
import { Intake } from "../files/intake";
import { report } from "../kit/toasts";
import { DraftKeeper } from "./DraftKeeper";

/** A conversation, or the new chat in a project or in none. */
export type ChatPlace = { conversation?: string; project?: string };
export type ChatDraft = { keeper: DraftKeeper; intake: Intake };

// Kept for the life of the page, so that an upload or a save can finish after its chat is left.
const drafts = new Map<string, ChatDraft>();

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
      // The page itself says that the chat is gone or the database damaged.
      const { code } = toFailure(error);
      if (code !== "not_found" && code !== "storage_damaged") report(error);
    },
  });
  const intake = new Intake({ attachment: true }, (documents) => {
    const ids = [...keeper.draft.get().attachments, ...documents.map(({ id }) => id)];
    keeper.edit({ attachments: [...new Set(ids)] });
  });
  return { keeper, intake };
}

export function useDraft(place: ChatPlace): ChatDraft {
  const draft = draftOf(place);
  useEffect(() => {
    const flush = () => void draft.keeper.flush();
    void draft.keeper.load();
    addEventListener("pagehide", flush);
    addEventListener("blur", flush);
    document.addEventListener("visibilitychange", flush);
    return () => {
      removeEventListener("pagehide", flush);
      removeEventListener("blur", flush);
      document.removeEventListener("visibilitychange", flush);
      flush();
    };
  }, [draft]);
  return draft;
}
