import { type ReactNode, useId } from "react";
import { useStrings } from "../i18n";

export function Section({ title, children }: { title: string; children: ReactNode }) {
  const id = useId();
  return (
    <section className="stack settings-section" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

type Props = { label: string; hint?: ReactNode; locked?: boolean; children?: ReactNode };

export function Row({ label, hint, locked, children }: Props) {
  const t = useStrings();
  return (
    <div className="setting">
      <div className="setting-text">
        <h3>{label}</h3>
        {hint && <p className="hint">{hint}</p>}
        {locked && <p className="hint setting-locked">{t.settings.locked}</p>}
      </div>
      {children}
    </div>
  );
}
