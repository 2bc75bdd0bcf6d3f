import { memo } from "react";
import type { Attachment, Message } from "../api/generated";
import { useQuery } from "../api/query";
import { DocumentChip, describeState } from "../documents/DocumentChip";
import { DocumentNote, isHopeless } from "../documents/DocumentNote";
import { useDocumentStrings } from "../documents/strings";
import { useStrings } from "../i18n";
import { CopyButton } from "../kit/CopyButton";
import { openDocument } from "../reader/reading";

export const Question = memo(
  ({ message }: { message: Message }) => {
    const t = useStrings();
    return (
      <article className="message question" data-role="user" aria-label={t.answer.question}>
        {message.attachments.length > 0 && (
          <ul className="chips" aria-label={t.chat.attachments}>
            {message.attachments.map((attachment) => (
              <Attached key={attachment.document} {...attachment} />
            ))}
          </ul>
        )}
        {message.text && (
          <div className="question-row">
            <div className="message-actions">
              <CopyButton label={t.answer.copyQuestion} text={message.text} />
            </div>
            <p className="question-text">{message.text}</p>
          </div>
        )}
        {message.attachments.map(({ document }) => (
          <Unread key={document} id={document} />
        ))}
      </article>
    );
  },
  (before, after) => before.message.id === after.message.id,
);

/** A file that was sent although it could not be read can still be unlocked or read again here. */
function Unread({ id }: { id: string }) {
  const { data } = useQuery("documents.get", { id });
  const fault = data?.state === "failed" && data.fault;
  return fault && !isHopeless(fault) && <DocumentNote document={data} named />;
}

function Attached({ document, name }: Attachment) {
  const t = useStrings();
  const { data, failure } = useQuery("documents.get", { id: document });
  const words = useDocumentStrings();
  const gone = failure?.code === "not_found";
  return (
    <DocumentChip
      name={name}
      state={gone ? "failed" : (data?.state ?? "ready")}
      status={gone ? t.documents.removed : data && describeState(data, words)}
      document={data}
      onOpen={data && (() => openDocument(data))}
    />
  );
}
