import { type KeyboardEvent, useEffect, useRef } from "react";
import type { Citation } from "../api/generated";
import { useQuery } from "../api/query";
import { DocumentNote } from "../documents/DocumentNote";
import { useStrings } from "../i18n";
import { IconButton } from "../kit/Button";
import { Modal } from "../kit/Modal";
import { FailureNote, Note } from "../kit/Note";
import { phone } from "../lib/media";
import { useStore } from "../lib/store";
import { Passages } from "./Passages";
import { closeReader, type Place } from "./reading";
import "./reader.css";

/** Beside the page, or over all of it on a phone. */
export function Reader({ place }: { place: Place }) {
  const t = useStrings();
  const content = <Content key={place.visit} place={place} />;
  if (useStore(phone)) {
    return (
      <Modal className="reader" label={t.reader.label} onClose={closeReader}>
        {content}
      </Modal>
    );
  }
  return (
    <aside className="reader" aria-label={t.reader.label} onKeyDown={closeOnEscape}>
      {content}
    </aside>
  );
}

function closeOnEscape(event: KeyboardEvent) {
  if (event.key !== "Escape") return;
  event.preventDefault();
  closeReader();
}

function Content({ place }: { place: Place }) {
  const t = useStrings();
  const { data: file, failure } = useQuery("documents.get", { id: place.document });
  const gone = failure?.code === "not_found";
  const { citation } = place;

  // Focus comes along, and goes back to the pin or row that opened the reader.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    heading.current?.focus();
    return () => {
      if (document.activeElement !== document.body || !(opener instanceof HTMLElement)) return;
      opener.focus({ preventScroll: true });
    };
  }, []);

  const pages = file?.pages && t.documents.pages(file.pages);
  return (
    <>
      <header className="reader-bar">
        <h2 ref={heading} className="truncate" title={place.name} tabIndex={-1}>
          {place.name}
        </h2>
        <span className="hint">{place.page ? t.common.page(place.page) : pages}</span>
        <IconButton icon="close" label={t.reader.close} onClick={closeReader} />
      </header>
      <div className="reader-notes stack">
        {gone ? <Note tone="warning">{t.reader.removed}</Note> : <FailureNote failure={failure} />}
        {citation && !gone && <Verdict citation={citation} />}
        {citation?.quote && (gone || !citation.verified) && (
          <figure className="reader-quote">
            <figcaption className="eyebrow">{t.citations.quoted}</figcaption>
            <blockquote>{citation.quote}</blockquote>
          </figure>
        )}
        {file && !citation && <DocumentNote document={file} />}
      </div>
      {file?.state === "ready" && <Passages place={place} total={file.passages} />}
    </>
  );
}

function Verdict({ citation: { verified, quote } }: { citation: Citation }) {
  const { states, verifiedBody, unverifiedBody, unquotedBody } = useStrings().citations;
  return verified ? (
    <Note tone="good" icon="verified" detail={verifiedBody}>
      <strong>{states.verified}</strong>
    </Note>
  ) : (
    <Note tone="warning" detail={quote ? unverifiedBody : unquotedBody}>
      <strong>{states.unverified}</strong>
    </Note>
  );
}
