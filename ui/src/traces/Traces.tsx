import { useState } from "react";
import type { TraceSummary } from "../api/generated";
import { usePages } from "../api/query";
import { formatDuration } from "../gateway/amounts";
import { Empty } from "../gateway/Empty";
import { useGatewayStrings } from "../gateway/strings";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { Button } from "../kit/Button";
import { Checkbox } from "../kit/Checkbox";
import { Segmented } from "../kit/fields";
import { MoreButton } from "../kit/MoreButton";
import { FailureNote } from "../kit/Note";
import { paths } from "../lib/route";
import { createStore, useStore } from "../lib/store";
import { Section } from "../settings/Row";
import { costOf } from "./cost";
import { DeadLetters } from "./DeadLetters";
import { formatInstant } from "./instant";
import { Marks } from "./Marks";
import { useTraceStrings } from "./strings";
import { TraceSettings } from "./TraceSettings";
import { titleOf } from "./title";
import "./traces.css";

/** Outside the screen, so that it is still set on the way back from a trace. */
const filter = createStore({ kind: "all" as "all" | "gateway" | "run", failed: false });

export function Traces() {
  const t = useTraceStrings();
  const { kind, failed } = useStore(filter);
  const [settingsOpen, setSettingsOpen] = useState(false);
  const { items, failure, more } = usePages("traces.list", {
    kind: kind === "all" ? undefined : kind,
    failed: failed || undefined,
  });
  const empty = kind === "all" && !failed ? t.empty : t.noMatch;
  return (
    <>
      <DeadLetters />
      <Section
        title={t.title}
        hint={t.intro}
        action={
          <Button
            icon="settings"
            aria-expanded={settingsOpen}
            onClick={() => setSettingsOpen(!settingsOpen)}
          >
            {t.settings.open}
          </Button>
        }
      >
        {settingsOpen && <TraceSettings />}
        <div className="toolbar">
          <Segmented
            label={t.show}
            options={t.filters}
            value={kind}
            onValue={(kind) => filter.set({ kind, failed })}
          />
          <Checkbox
            label={t.failedOnly}
            value={failed}
            onValue={(failed) => filter.set({ kind, failed })}
          />
        </div>
        <FailureNote failure={failure} />
        {!items && !failure && <Skeleton />}
        {items?.length === 0 && <Empty {...empty} />}
        {items && items.length > 0 && (
          <ul className="card trace-list">
            {items.map((trace) => (
              <TraceRow key={trace.id} trace={trace} />
            ))}
          </ul>
        )}
        <MoreButton more={more} />
      </Section>
    </>
  );
}

function TraceRow({ trace }: { trace: TraceSummary }) {
  const { locale, faults } = useStrings();
  const { noPrice } = useGatewayStrings();
  const t = useTraceStrings();
  const { id, kind, key, started_at, duration_ms, fault } = trace;
  const facts = [formatInstant(started_at, locale), t.kinds[kind], key];
  return (
    <li>
      <a href={paths.trace(id)}>
        <span className="trace-name">
          <span className="truncate">{titleOf(trace, t.names)}</span>
          <Marks trace={trace} />
        </span>
        <span>{costOf(trace, noPrice)}</span>
        <span className="hint truncate">{facts.filter(Boolean).join(" · ")}</span>
        <span className="hint">{formatDuration(duration_ms)}</span>
        {fault && <span className="hint truncate trace-fault">{faults[fault.code]}</span>}
      </a>
    </li>
  );
}
