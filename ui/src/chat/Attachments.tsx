import { call } from "../api/client";
import { toFailure } from "../api/failure";
import { useQuery } from "../api/query";
import { DocumentChip, describeState } from "../documents/DocumentChip";
import { DocumentNote } from "../documents/DocumentNote";
import { useDocumentStrings } from "../documents/strings";
import { useStrings } from "../i18n";
import { IconButton } from "../kit/Button";
import { FailureNote } from "../kit/Note";
import { report } from "../kit/toasts";
import { useStore } from "../lib/store";
import { openDocument } from "../reader/reading";
import type { ChatDraft } from "./drafts";

/** The files of a draft, above its text, with whatever the user should know about each. */
export function Attachments({ draft: { keeper, intake } }: { draft: ChatDraft }) {
  const t = useStrings();
  const { attachments } = useStore(keeper.draft);
  const arriving = useStore(intake.arriving);

  function remove(id: string) {
    keeper.edit({ attachments: keeper.draft.get().attachments.filter((other) => other !== id) });
    call("documents.delete", { id }).catch((error) => {
      if (toFailure(error).code !== "not_found") report(error);
    });
  }

  return (
    <div className="attachments stack">
      <ul className="chips" aria-label={t.chat.attachments}>
        {attachments.map((id) => (
          <Chip key={id} id={id} onRemove={() => remove(id)} />
        ))}
        {arriving.map(({ key, name }) => (
          <DocumentChip key={key} name={name} state="uploading" status={t.documents.uploading} />
        ))}
      </ul>
      {attachments.map((id) => (
        <Remark key={id} id={id} />
      ))}
    </div>
  );
}

function Chip({ id, onRemove }: { id: string; onRemove(): void }) {
  const t = useStrings();
  const { data, failure } = useQuery("documents.get", { id });
  const words = useDocumentStrings();
  const name = data?.name ?? (failure?.code === "not_found" ? t.documents.removed : "…");
  return (
    <DocumentChip
      name={name}
      state={data?.state ?? (failure ? "failed" : "reading")}
      status={data && describeState(data, words)}
      document={data}
      onOpen={data?.state === "ready" ? () => openDocument(data) : undefined}
    >
      <IconButton icon="close" label={t.documents.remove(name)} onClick={onRemove} />
    </DocumentChip>
  );
}

function Remark({ id }: { id: string }) {
  const { data, failure } = useQuery("documents.get", { id });
  return data ? <DocumentNote document={data} named /> : <FailureNote failure={failure} />;
}
