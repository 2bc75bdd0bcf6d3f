import type { ReactNode } from "react";
import type { Document, DocumentState } from "../api/generated";
import type { Strings } from "../i18n";
import { Activity } from "../kit/Activity";
import { Icon } from "../kit/Icon";
import { formatBytes } from "../lib/format";
import "./chip.css";

type Props = {
  name: string;
  state: DocumentState | "uploading";
  status?: string;
  onOpen?(): void;
  children?: ReactNode;
};

/** One file with its state: a chip in a chat, a row in a list. */
export function DocumentChip({ name, state, status, onOpen, children }: Props) {
  const busy = state === "reading" || state === "uploading";
  const Face = onOpen ? "button" : "div";
  return (
    <li className="chip" data-state={state}>
      <Face className="chip-face" onClick={onOpen}>
        <span className="chip-icon">
          {busy ? <Activity /> : <Icon name={state === "failed" ? "alert" : "file"} />}
        </span>
        <span className="chip-text">
          <span className="truncate" title={name}>
            {name}
          </span>
          <span className="hint truncate" aria-live="polite">
            {status}
          </span>
        </span>
      </Face>
      {children}
    </li>
  );
}

export function describeState({ state, pages, bytes }: Document, t: Strings): string {
  if (state !== "ready") return t.documents[state];
  return [pages && t.documents.pages(pages), formatBytes(bytes)].filter(Boolean).join(" · ");
}
