import { reconnecting } from "../api/notices";
import { useQuery } from "../api/query";
import type { Share } from "../api/transport";
import { useStrings } from "../i18n";
import { Button } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { Modal } from "../kit/Modal";
import { FailureNote, Note } from "../kit/Note";
import { report } from "../kit/toasts";
import { formatBytes } from "../lib/format";
import { useStore } from "../lib/store";
import { useShareStrings } from "./strings";
import { textOf } from "./text";
import { isEmpty, putInDraft } from "./toDraft";
import "./share.css";

/** Shows a share before any of it leaves the browser. Closing it decides nothing: it is offered again. */
export function ShareDialog({ share, onClose }: { share: Share; onClose(): void }) {
  const t = useShareStrings();
  const { tooLarge } = useStrings().documents;
  const offline = useStore(reconnecting);
  const limit = useQuery("settings.get", {}).data?.upload_max_bytes ?? Number.POSITIVE_INFINITY;
  const all = share.files && "files" in share.files ? share.files.files : [];
  const files = all.filter(({ size }) => size <= limit);
  const taken = { ...share, files: files.length > 0 ? { files } : undefined };
  const text = textOf(share);
  const oversized = all
    .filter(({ size }) => size > limit)
    .map(({ name, size }) => tooLarge(name, formatBytes(size), formatBytes(limit)))
    .map((detail) => ({ code: "too_large" as const, message: "", detail }));
  const refused = [...share.refused, ...oversized];

  function decide(act: () => void) {
    onClose();
    act();
  }

  return (
    <Modal className="dialog" label={t.title} onClose={onClose}>
      <div className="stack">
        {/* A key that was meant for the page must not decide. */}
        <h2 tabIndex={-1} data-autofocus className="shared-title">
          {t.title}
        </h2>
        {!isEmpty(taken) && (
          <>
            <p>{t.body}</p>
            <div className="shared">
              {text && <p className="shared-text">{text}</p>}
              {files.map(({ name, size }, index) => (
                <p key={index} className="shared-file">
                  <Icon name="file" />
                  <span>{name}</span>
                  <span className="hint">{formatBytes(size)}</span>
                </p>
              ))}
            </div>
          </>
        )}
        {refused.map((fault) => (
          <FailureNote key={fault.detail} failure={fault} />
        ))}
        {isEmpty(share) && refused.length === 0 && <Note tone="warning">{t.empty}</Note>}
        {offline && !isEmpty(taken) && <Note tone="warning">{t.offline}</Note>}
        <div className="dialog-actions">
          <Button onClick={() => decide(share.done)}>{t.discard}</Button>
          {!isEmpty(taken) &&
            (offline ? (
              <Button look="primary" onClick={onClose}>
                {t.later}
              </Button>
            ) : (
              <Button look="primary" onClick={() => decide(() => putInDraft(taken).catch(report))}>
                {t.add}
              </Button>
            ))}
        </div>
      </div>
    </Modal>
  );
}
