import { useState } from "react";
import { useStrings } from "../i18n";
import { useAction } from "../lib/useAction";
import type { Question } from "./ask";
import { Button } from "./Button";
import { Field } from "./fields";
import { Modal } from "./Modal";
import { FailureNote } from "./Note";

const selectText = (dialog: HTMLDialogElement) => dialog.querySelector("input")?.select();

export function AskDialog({ question, onClose }: { question: Question; onClose(): void }) {
  const t = useStrings();
  const { title, body, field, confirm, danger } = question;
  const [typed, setTyped] = useState(field?.initial ?? "");
  const { busy, failure, run } = useAction();
  const value = field?.secret ? typed : typed.trim();
  return (
    <Modal className="dialog" label={title} onClose={onClose} onOpen={selectText}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void run(() => question.run(value).then(onClose));
        }}
      >
        <h2>{title}</h2>
        {body && <p>{body}</p>}
        {field && (
          <Field
            label={field.label}
            type={field.secret ? "password" : "text"}
            value={typed}
            onValue={setTyped}
          />
        )}
        <FailureNote failure={failure} />
        <div className="dialog-actions">
          <Button onClick={onClose}>{t.common.cancel}</Button>
          <Button
            type="submit"
            look={danger ? "danger" : "primary"}
            disabled={busy || (field && !value)}
          >
            {confirm}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
