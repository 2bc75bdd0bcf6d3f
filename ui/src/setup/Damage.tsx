import { invalidate } from "../api/cache";
import { call, type Input } from "../api/client";
import type { Damage as DamageReport } from "../api/generated";
import { useStrings } from "../i18n";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { Logo } from "../kit/Logo";
import { FailureNote, Note } from "../kit/Note";
import { formatBytes, formatMoment } from "../lib/format";
import { navigate, paths } from "../lib/route";
import { useAction } from "../lib/useAction";
import "./setup.css";

async function restore(input: Input<"storage.restore">) {
  await call("storage.restore", input);
  // The page that was open may not exist in what was restored.
  navigate(paths.newChat());
  invalidate();
}

export function Damage({ damage }: { damage: DamageReport }) {
  const t = useStrings();
  const { busy, failure, run } = useAction();
  const snapshots = damage.snapshots.toSorted((a, b) => b.taken_at - a.taken_at);
  const startEmpty = () =>
    ask({
      title: t.damage.emptyTitle,
      body: t.damage.emptyBody,
      confirm: t.damage.empty,
      danger: true,
      run: () => restore({ empty: true }),
    });
  return (
    <main className="scroll damage">
      <div className="setup column stack">
        <div className="setup-head">
          <Logo size={56} />
          <h1 className="title">{t.damage.title}</h1>
          <p className="lead">{t.damage.body}</p>
          <p className="hint">{damage.cause}</p>
        </div>
        <Note tone="good" icon="file" detail={damage.file}>
          {t.damage.kept}
        </Note>
        <section className="stack">
          <div>
            <h2>{t.damage.snapshots}</h2>
            <p className="hint">{snapshots.length > 0 ? t.damage.snapshotsHint : t.damage.none}</p>
          </div>
          <ul className="card snapshots" hidden={snapshots.length === 0}>
            {snapshots.map(({ name, taken_at, bytes }, index) => (
              <li key={name}>
                <div>
                  {formatMoment(taken_at, t.locale)}
                  <p className="hint">
                    {index === 0 && `${t.damage.newest} · `}
                    {formatBytes(bytes)}
                  </p>
                </div>
                <Button
                  look={index === 0 ? "primary" : "outline"}
                  disabled={busy}
                  onClick={() => run(() => restore({ snapshot: name }))}
                >
                  {t.damage.restore}
                </Button>
              </li>
            ))}
          </ul>
          <FailureNote failure={failure} />
        </section>
        <div>
          <Button disabled={busy} onClick={startEmpty}>
            {t.damage.empty}
          </Button>
        </div>
      </div>
    </main>
  );
}
