import type { Message } from "../api/generated";
import { isHopeless } from "../documents/DocumentNote";
import { useStrings } from "../i18n";
import { Button } from "../kit/Button";
import { CopyButton } from "../kit/CopyButton";
import { FailureNote, Note } from "../kit/Note";
import { useAction } from "../lib/useAction";
import { describeModel } from "../models/names";

/** Null for any answer but the last, which is the only one that can be asked again. */
export type Retry = (() => Promise<unknown>) | null;

/** What follows an answer: why it ended, if not normally, and what can be done with it. */
export function Ending({ message, retry }: { message: Message; retry: Retry }) {
  const t = useStrings();
  const { state, text, fault, cutoff, model } = message;
  const { busy, failure, run } = useAction();
  const again = retry && { icon: "retry" as const, disabled: busy, onClick: () => run(retry) };
  const button = again && <Button {...again}>{t.common.retry}</Button>;
  const hopeless = fault !== null && isHopeless(fault);
  const empty = state === "done" && !text.trim() && !cutoff;
  return (
    <>
      {state === "failed" && <FailureNote failure={fault} action={!hopeless && button} />}
      {hopeless && retry && <p className="hint">{t.answer.withoutFile}</p>}
      {(state === "stopped" || empty) && (
        <Note tone="plain" action={button}>
          {empty ? t.answer.empty : t.answer.stopped}
        </Note>
      )}
      {cutoff && (
        <Note tone="warning" action={button}>
          {t.answer.cutoffs[cutoff]}
        </Note>
      )}
      <FailureNote failure={failure} />
      {text && (
        <div className="message-actions">
          <CopyButton label={t.answer.copy} text={text} />
          {model && (
            <span className="hint truncate" title={model}>
              {describeModel(model, t).name}
            </span>
          )}
        </div>
      )}
    </>
  );
}
