import { call } from "../api/client";
import type { DeadLetter } from "../api/generated";
import { usePages } from "../api/query";
import { useStrings } from "../i18n";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { MoreButton } from "../kit/MoreButton";
import { FailureNote } from "../kit/Note";
import { navigate, paths } from "../lib/route";
import { useAction } from "../lib/useAction";
import { Section } from "../settings/Row";
import { FaultLine } from "./FaultLine";
import { formatInstant } from "./instant";
import { useTraceStrings } from "./strings";

/** An outage leaves many, and they must not bury the traces below them. */
const AT_ONCE = 3;

export function DeadLetters() {
  const t = useTraceStrings().dead;
  const { items, failure, more } = usePages("dead_letters.list", { limit: AT_ONCE });
  if (!items?.length) return <FailureNote failure={failure} />;
  const confirmDismissAll = () =>
    ask({
      title: t.dismissAllTitle,
      body: t.dismissAllBody,
      confirm: t.dismissAll,
      run: () => call("dead_letters.dismiss", {}),
    });
  return (
    <Section
      title={t.title}
      hint={t.intro}
      action={items.length > 1 && <Button onClick={confirmDismissAll}>{t.dismissAll}</Button>}
    >
      <ul className="card">
        {items.map((letter) => (
          <Letter key={letter.id} letter={letter} />
        ))}
      </ul>
      <MoreButton more={more} />
    </Section>
  );
}

function Letter({ letter }: { letter: DeadLetter }) {
  const { id, trace, at, model, key, fault, run } = letter;
  const { common, locale } = useStrings();
  const t = useTraceStrings();
  const action = useAction();
  async function retry() {
    const turn = await call("dead_letters.retry", { id });
    navigate(paths.chat(turn.conversation));
  }
  const facts = [formatInstant(at, locale), run ? t.kinds.run : t.request, key];
  return (
    <li className="setting letter">
      <div className="setting-text">
        <h3>
          <a className="link" href={paths.trace(run ?? trace)}>
            {model}
          </a>
        </h3>
        <p className="hint">{facts.filter(Boolean).join(" · ")}</p>
        <FaultLine fault={fault} />
      </div>
      <div className="buttons">
        {run && (
          <Button icon="retry" disabled={action.busy} onClick={() => action.run(retry)}>
            {common.retry}
          </Button>
        )}
        <Button
          look="quiet"
          disabled={action.busy}
          onClick={() => action.run(() => call("dead_letters.dismiss", { id }))}
        >
          {t.dead.dismiss}
        </Button>
      </div>
      <FailureNote failure={action.failure} />
    </li>
  );
}
