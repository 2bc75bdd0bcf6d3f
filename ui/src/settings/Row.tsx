import { type ReactNode, useId } from "react";
import { useQuery } from "../api/query";
import { useSettingsStrings } from "./strings";
import "./settings.css";

type SectionProps = { title: string; hint?: string; action?: ReactNode; children: ReactNode };

export function Section({ title, hint, action, children }: SectionProps) {
  const id = useId();
  return (
    <section className="stack settings-section" aria-labelledby={id}>
      <div className="section-head">
        <div className="setting-text">
          <h2 id={id}>{title}</h2>
          {hint && <p className="hint">{hint}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

type Props = { label: string; hint?: ReactNode; locked?: boolean; children?: ReactNode };

export function Row({ label, hint, locked, children }: Props) {
  return (
    <div className="setting">
      <div className="setting-text">
        <h3>{label}</h3>
        {hint && <p className="hint">{hint}</p>}
        {locked && <WhyLocked />}
      </div>
      {children}
    </div>
  );
}

function WhyLocked() {
  const t = useSettingsStrings();
  const paired = useQuery("app.status", {}).data?.paired;
  return <p className="hint setting-locked">{paired ? t.lockedHere : t.locked}</p>;
}
