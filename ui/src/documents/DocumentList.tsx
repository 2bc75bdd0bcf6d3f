import { call } from "../api/client";
import type { Document } from "../api/generated";
import { usePages } from "../api/query";
import type { Intake } from "../files/intake";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { ask } from "../kit/ask";
import { IconButton } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { MoreButton } from "../kit/MoreButton";
import { FailureNote } from "../kit/Note";
import { report } from "../kit/toasts";
import { formatDay } from "../lib/format";
import { touch } from "../lib/media";
import { useStore } from "../lib/store";
import { openDocument } from "../reader/reading";
import { useRun } from "../runs/useRun";
import { DocumentChip, describeState } from "./DocumentChip";
import { DocumentNote } from "./DocumentNote";
import { Meter } from "./Meter";
import { useDocumentStrings } from "./strings";

export function DocumentList({ project, intake }: { project?: string; intake: Intake }) {
  const t = useStrings();
  const words = useDocumentStrings();
  const { items, failure, more } = usePages("documents.list", { project });
  const arriving = useStore(intake.arriving);
  if (!items) return failure ? <FailureNote failure={failure} /> : <Skeleton />;
  if (items.length + arriving.length === 0) {
    return (
      <div className="documents-empty">
        <Icon name="file" />
        <h2>{touch.get() ? t.documents.emptyOnTouch : t.documents.emptyTitle}</h2>
        <p className="hint">{words.formats}</p>
      </div>
    );
  }
  const run = items.find((document) => document.run)?.run;
  return (
    <>
      {run && <Progress key={run} run={run} />}
      <ul className="card documents">
        {arriving.map(({ key, name }) => (
          <DocumentChip key={key} name={name} state="uploading" status={t.documents.uploading} />
        ))}
        {items.map((document) => (
          <Row key={document.id} document={document} />
        ))}
      </ul>
      <FailureNote failure={failure} />
      <MoreButton more={more} />
    </>
  );
}

function Progress({ run }: { run: string }) {
  const t = useDocumentStrings();
  const { done = 0, total = 0 } = useRun(run).progress ?? {};
  return (
    total > 1 && (
      <Meter done={done} total={total}>
        {t.progress(done, total)}
      </Meter>
    )
  );
}

function Row({ document }: { document: Document }) {
  const t = useStrings();
  const words = useDocumentStrings();
  const { id, name, run } = document;
  // While it is read again, its earlier text can still be opened.
  const state = run ? "reading" : document.state;
  const confirmDelete = () =>
    ask({
      title: t.common.deleteTitle(name),
      body: t.documents.deleteBody,
      confirm: t.common.delete,
      danger: true,
      run: () => call("documents.delete", { id }),
    });
  return (
    <DocumentChip
      name={name}
      state={state}
      status={`${describeState({ ...document, state }, words)} · ${formatDay(document.created_at, t.locale)}`}
      document={document}
      onOpen={document.state === "ready" ? () => openDocument(document) : undefined}
    >
      {state === "ready" && (
        <IconButton
          icon="retry"
          label={`${words.reindex}: ${name}`}
          onClick={() => call("documents.reindex", { id }).catch(report)}
        />
      )}
      <IconButton icon="trash" label={t.documents.delete(name)} onClick={confirmDelete} />
      <DocumentNote document={document} />
    </DocumentChip>
  );
}
