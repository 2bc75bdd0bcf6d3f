import type { ReactNode } from "react";
import type { Failure } from "../api/failure";
import { type Strings, useStrings } from "../i18n";
import { Icon, type IconName } from "./Icon";

type Props = {
  tone: "danger" | "warning" | "good" | "plain";
  icon?: IconName;
  detail?: string | null;
  action?: ReactNode;
  children: ReactNode;
};

export function Note({ tone, icon = "alert", detail, action, children }: Props) {
  return (
    <div className="note" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon name={icon} />
      <div className="note-text">
        {children}
        {detail && <p className="note-detail">{detail}</p>}
      </div>
      {action}
    </div>
  );
}

/** Codes so broad that only the runtime's own words say what happened. */
const GENERIC = new Set<Failure["code"]>([
  "invalid_input",
  "conflict",
  "forbidden",
  "storage",
  "internal",
]);

export function explain({ code, message, detail }: Failure, t: Strings) {
  // A storage fault's message only repeats the text around its cause.
  const words = GENERIC.has(code) && !(code === "storage" && detail) ? message : "";
  // What was not found is named by an id, which tells a person nothing.
  const extra = detail && code !== "not_found" && !words.includes(detail) ? detail : "";
  // A runtime newer than this page may send a code that it does not know.
  return { text: t.faults[code] ?? message, detail: `${words} ${extra}`.trim() };
}

export function FailureNote({ failure, action }: { failure?: Failure | null; action?: ReactNode }) {
  const t = useStrings();
  if (!failure) return null;
  const { text, detail } = explain(failure, t);
  return (
    <Note tone="danger" detail={detail} action={action}>
      {text}
    </Note>
  );
}
