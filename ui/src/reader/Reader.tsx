import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { Citation, Whole } from "../api/generated";
import { useQuery } from "../api/query";
import { DocumentNote } from "../documents/DocumentNote";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { IconButton } from "../kit/Button";
import { Segmented } from "../kit/fields";
import { MenuButton, type MenuItem } from "../kit/MenuButton";
import { Modal } from "../kit/Modal";
import { FailureNote, Note } from "../kit/Note";
import { phone } from "../lib/media";
import { useStore } from "../lib/store";
import { useAction } from "../lib/useAction";
import { AskBar } from "./AskBar";
import { drawings } from "./drawings";
import { onEscape } from "./escape";
import { PageReader } from "./pages/PageReader";
import { closeReader, type Place } from "./reading";
import { useReaderStrings } from "./strings";
import { TextReader } from "./text/TextReader";
import { useSelection } from "./useSelection";
import { askAboutWhole } from "./whole";
import "./reader.css";

/** Beside the page, or over all of it on a phone. */
export function Reader({ place }: { place: Place }) {
  const t = useReaderStrings();
  const content = <Content key={place.visit} place={place} />;
  if (useStore(phone)) {
    return (
      <Modal className="reader" label={t.label} onClose={closeReader}>
        {content}
      </Modal>
    );
  }
  return (
    <aside className="reader" aria-label={t.label} onKeyDown={onEscape(closeReader)}>
      {content}
    </aside>
  );
}

/** A view, and the page that it opens at if that is not the place which was asked for. */
type View = { kind: "pages" | "text"; start: number | null };

function Content({ place }: { place: Place }) {
  const t = useReaderStrings();
  const { citations, common } = useStrings();
  const { data: file, failure } = useQuery("documents.get", { id: place.document });
  const gone = failure?.code === "not_found";
  const ready = file?.state === "ready" ? file : null;
  const { citation } = place;
  const heading = useBorrowedFocus();
  const area = useRef<HTMLDivElement>(null);
  const [selection, select] = useSelection(area);
  const [page, setPage] = useState(place.page ?? 1);
  const [chosen, setChosen] = useState<View>();
  const view = chosen ?? { kind: file?.layout.viewable ? "pages" : "text", start: null };

  function show(kind: View["kind"]) {
    select(null);
    setChosen({ kind, start: page === (place.page ?? 1) ? null : page });
  }

  function deselect() {
    select(null);
    area.current?.querySelector<HTMLElement>(".reader-document")?.focus({ preventScroll: true });
  }

  // Its failure is shown here, since on a phone the reader would cover a toast.
  const asking = useAction();
  const ask = (whole: Whole) => () => ready && asking.run(() => askAboutWhole(whole, ready, t));
  const actions: MenuItem[] = [
    { label: t.summariseAll, icon: "file", run: ask("summarise") },
    { label: t.translateAll, icon: drawings.translate, run: ask("translate") },
  ];
  // It is also the keyboard's way to what the box does.
  if (view.kind === "pages")
    actions.push({ label: t.askPage, icon: "image", run: () => select({ page }) });

  const shared = { place, start: view.start, page, onPage: setPage };
  const onKeyDown = (event: KeyboardEvent) => selection && onEscape(deselect)(event);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of what is inside
    <div ref={area} className="reader-content" onKeyDown={onKeyDown}>
      <header className="reader-bar">
        <h2
          ref={heading}
          className="truncate"
          title={file?.layout.title ?? place.name}
          tabIndex={-1}
        >
          {place.name}
        </h2>
        {ready?.layout.viewable && (
          <Segmented label={t.view} options={t.views} value={view.kind} onValue={show} />
        )}
        {ready && <MenuButton label={common.actionsFor(place.name)} items={actions} />}
        <IconButton icon="close" label={t.close} onClick={closeReader} />
      </header>
      <div className="reader-notes stack">
        {gone ? <Note tone="warning">{t.removed}</Note> : <FailureNote failure={failure} />}
        <FailureNote failure={asking.failure} />
        {citation && !gone && <Verdict citation={citation} />}
        {citation?.quote && (gone || !citation.verified) && (
          <figure className="reader-quote">
            <figcaption className="eyebrow">{citations.quoted}</figcaption>
            <blockquote>{citation.quote}</blockquote>
          </figure>
        )}
        {file && (!ready || (!citation && view.kind === "text")) && (
          <DocumentNote document={file} />
        )}
        {file?.state === "reading" && <Skeleton />}
      </div>
      {ready && view.kind === "text" && <TextReader file={ready} {...shared} />}
      {ready && view.kind === "pages" && (
        <PageReader
          file={ready}
          {...shared}
          selection={selection}
          onSelect={select}
          // The text always has the cited words, even if their place on the page is not found.
          onLost={() => setChosen(chosen ?? { kind: "text", start: null })}
        />
      )}
      {ready && selection && <AskBar file={ready} selection={selection} onDone={deselect} />}
    </div>
  );
}

/** Focus comes along, and goes back to the pin or row that opened the reader. */
function useBorrowedFocus() {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    heading.current?.focus();
    return () => {
      if (document.activeElement !== document.body || !(opener instanceof HTMLElement)) return;
      opener.focus({ preventScroll: true });
    };
  }, []);
  return heading;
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
