import { useEffect, useRef, useState } from "react";
import type { Key, NewKey } from "../api/generated";
import { useQuery } from "../api/query";
import { Empty } from "../gateway/Empty";
import { Button } from "../kit/Button";
import { CopyButton } from "../kit/CopyButton";
import { FailureNote } from "../kit/Note";
import { Section } from "../settings/Row";
import { KeyDialog } from "./KeyDialog";
import { KeyRow } from "./KeyRow";
import { useDeveloperStrings } from "./strings";

type Props = { made?: NewKey; onMade(made?: NewKey): void };

export function Keys({ made, onMade }: Props) {
  const t = useDeveloperStrings();
  const { data, failure } = useQuery("keys.list", {});
  const paired = useQuery("app.status", {}).data?.paired;
  const [making, setMaking] = useState(false);
  const active = data?.items.filter((key) => key.revoked_at === null);
  const revoked = data?.items.filter((key) => key.revoked_at !== null) ?? [];
  return (
    <Section
      title={t.keys}
      hint={t.keysHint}
      action={
        !paired && (
          <Button look="primary" icon="plus" onClick={() => setMaking(true)}>
            {t.make}
          </Button>
        )
      }
    >
      <FailureNote failure={failure} />
      {made && !making && <Secret made={made} onDone={() => onMade(undefined)} />}
      {active?.length === 0 && !made && <Empty title={t.emptyTitle} body={t.emptyBody} />}
      {active && active.length > 0 && <KeyList keys={active} />}
      {revoked.length > 0 && (
        <details className="revoked">
          <summary className="hint">{t.revokedKeys(revoked.length)}</summary>
          <KeyList keys={revoked} />
        </details>
      )}
      {making && <KeyDialog onMade={onMade} onClose={() => setMaking(false)} />}
    </Section>
  );
}

function KeyList({ keys }: { keys: Key[] }) {
  return (
    <ul className="card">
      {keys.map((key) => (
        <KeyRow key={key.id} {...key} />
      ))}
    </ul>
  );
}

function Secret({ made, onDone }: { made: NewKey; onDone(): void }) {
  const t = useDeveloperStrings();
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector("button")?.focus(), []);
  return (
    <div ref={box} className="setting secret" role="status">
      <div className="setting-text">
        <h3>{t.secretTitle(made.key.name)}</h3>
        <code>{made.secret}</code>
      </div>
      <CopyButton label={t.copyKey} text={made.secret} showLabel />
      <Button look="quiet" onClick={onDone}>
        {t.hide}
      </Button>
    </div>
  );
}
