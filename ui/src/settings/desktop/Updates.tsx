import { type ReactNode, useState } from "react";
import { shell, type Update } from "../../api/transport/desktop";
import { Button } from "../../kit/Button";
import { FailureNote, Note } from "../../kit/Note";
import { useAction } from "../../lib/useAction";
import { Row } from "../Row";
import { useDesktopStrings } from "./strings";

export function Updates({ children }: { children: ReactNode }) {
  const t = useDesktopStrings();
  const { busy, failure, run } = useAction();
  // Undefined until checked, and null if there is nothing newer.
  const [update, setUpdate] = useState<Update | null>();
  const check = async () => {
    setUpdate(undefined);
    setUpdate(await shell.checkUpdate());
  };
  const install = () => shell.installUpdate().finally(() => setUpdate(undefined));
  return (
    <div className="stack" id="updates">
      <div className="card">
        {children}
        <Row label={t.updates} hint={update === null && t.current}>
          <Button disabled={busy} onClick={() => run(check)}>
            {busy && !update ? t.checking : t.check}
          </Button>
        </Row>
      </div>
      <FailureNote failure={failure} />
      {update && (
        <Note
          tone="good"
          icon="check"
          detail={update.notes}
          action={
            <Button look="primary" disabled={busy} onClick={() => run(install)}>
              {t.install}
            </Button>
          }
        >
          {t.ready(update.version)}
        </Note>
      )}
    </div>
  );
}
