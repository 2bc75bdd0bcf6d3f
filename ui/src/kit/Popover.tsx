import { type KeyboardEvent, type ReactNode, useCallback, useEffect } from "react";
import { Modal } from "./Modal";
import "./popover.css";

type Props = { anchor: HTMLElement; label: string; onClose(): void; children: ReactNode };

const GAP = 6;
const MARGIN = 8;

/** A panel beside the control that opened it, on whichever side has room. */
export function Popover({ anchor, label, onClose, children }: Props) {
  const place = useCallback(
    (dialog: HTMLDialogElement) => {
      const box = anchor.getBoundingClientRect();
      const below = innerHeight - box.bottom;
      const up = below < dialog.offsetHeight + GAP + MARGIN && box.top > below;
      const left = Math.min(box.left, innerWidth - dialog.offsetWidth - MARGIN);
      Object.assign(dialog.style, {
        left: `${Math.max(MARGIN, left)}px`,
        top: up ? "auto" : `${box.bottom + GAP}px`,
        bottom: up ? `${innerHeight - box.top + GAP}px` : "auto",
        maxHeight: `${(up ? box.top : below) - GAP - MARGIN}px`,
      });
    },
    [anchor],
  );
  // WebKit does not focus a clicked button, so the dialog alone would return focus to nothing.
  useEffect(
    () => () => {
      if (document.activeElement === document.body) anchor.focus();
    },
    [anchor],
  );
  return (
    <Modal className="popover" label={label} onClose={onClose} onOpen={place}>
      {children}
    </Modal>
  );
}

/** Moves focus through the items of the popover that the key was pressed in. */
export function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const dialog = event.currentTarget.closest("dialog");
  const items = Array.from(dialog?.querySelectorAll<HTMLElement>("input, .menu-item") ?? []);
  const at = items.indexOf(event.target as HTMLElement);
  const moves: Record<string, number> = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1 };
  if (!(event.target instanceof HTMLInputElement)) Object.assign(moves, { Home: 0, End: -1 });
  const to = moves[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items.at(to)?.focus();
}
