import { call } from "../api/client";
import type { Document, Fault } from "../api/generated";
import { type Strings, useStrings } from "../i18n";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { explain, Note } from "../kit/Note";
import { report } from "../kit/toasts";
import { formatRanges } from "../lib/format";
import { openDocument } from "../reader/reading";
import { rememberPassword } from "./passwords";
import { useDocumentStrings } from "./strings";

/** Reading the same bytes again cannot mend these. */
export const isHopeless = ({ code }: Fault) =>
  code === "file_unsupported" || code === "file_no_text";

/** Why a document, or some of its pages, could not be read, with the way to mend it. */
export function DocumentNote({ document, named }: { document: Document; named?: boolean }) {
  const t = useStrings();
  const words = useDocumentStrings();
  const { id, name, state, fault, unread_pages: unread } = document;
  const subject = named && <strong>{name} </strong>;
  if (fault) {
    const kept = state === "ready";
    const { text, detail } = explain(fault, t);
    const locked = fault.code === "file_locked";
    const action = locked ? (
      <Button onClick={() => askPassword(document, t)}>{t.documents.enterPassword}</Button>
    ) : (
      <Button onClick={() => call("documents.retry", { id }).catch(report)}>
        {t.common.retry}
      </Button>
    );
    return (
      <Note
        tone={locked || kept ? "warning" : "danger"}
        icon={locked ? "lock" : "alert"}
        detail={detail === name ? null : detail}
        action={!isHopeless(fault) && action}
      >
        {subject}
        {kept && words.kept}
        {text}
      </Note>
    );
  }
  // A photograph need not have text, and a model that takes images sees it anyway.
  if (unread.length === 0 || (document.layout.image && document.pages === 1)) return null;
  return (
    <Note
      tone="warning"
      action={<Button onClick={() => openDocument(document, unread[0])}>{words.showUnread}</Button>}
    >
      {subject}
      {words.unread(formatRanges(unread), unread.length)}
    </Note>
  );
}

function askPassword({ id, name }: Document, t: Strings) {
  ask({
    title: t.documents.unlockTitle(name),
    field: { label: t.documents.password, secret: true },
    confirm: t.documents.unlock,
    async run(password) {
      await call("documents.retry", { id, password });
      // The dialog waits for the outcome, so that a wrong password can be corrected in place.
      const { fault } = await whenRead(id);
      if (fault?.code === "file_locked") throw { ...fault, detail: t.documents.wrongPassword };
      rememberPassword(id, password);
    },
  });
}

const POLL_MS = 150;

async function whenRead(id: string): Promise<Document> {
  for (;;) {
    const document = await call("documents.get", { id });
    if (document.state !== "reading" && !document.run) return document;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
