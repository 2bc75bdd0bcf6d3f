import { useStrings } from "../i18n";
import { useStore } from "../lib/store";
import { openCitation, reading } from "../reader/reading";
import type { Pin } from "./pins";
import "./citations.css";

export function PinMark({ pin: { number, state, citation } }: { pin: Pin }) {
  const t = useStrings();
  const open = useStore({ ...reading, get: () => reading.get()?.citation === citation });
  const status = t.citations.states[state];
  if (!citation?.document) {
    return (
      <span className="pin" data-state={state} role="img" aria-label={status} title={status}>
        {state === "pending" ? number : "?"}
      </span>
    );
  }
  const label = t.citations.pin(number, citation.name ?? citation.marker, status);
  return (
    <button
      type="button"
      className="pin"
      data-state={state}
      aria-label={label}
      aria-expanded={open}
      title={label}
      onClick={() => openCitation(citation)}
    >
      {number}
    </button>
  );
}
