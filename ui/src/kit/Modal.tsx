import { type ReactNode, useLayoutEffect, useRef } from "react";

type Props = {
  className: string;
  label: string;
  onClose(): void;
  /** Runs once the dialog is open and can be measured. Must keep its identity. */
  onOpen?(dialog: HTMLDialogElement): void;
  children: ReactNode;
};

/**
 * Everything that floats is a native modal `<dialog>`: the browser traps and restores focus, makes
 * the page inert and closes on Escape. It is open for as long as it is rendered.
 */
export function Modal({ className, label, onClose, onOpen, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const pressedOutside = useRef(false);
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    dialog.showModal();
    onOpen?.(dialog);
    dialog.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog.close();
  }, [onOpen]);

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape is the keyboard's click on the backdrop
    <dialog
      ref={ref}
      className={`modal ${className}`}
      aria-label={label}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
      // A selection dragged out of a field also ends in a click on the backdrop.
      onPointerDown={(event) => {
        pressedOutside.current = event.target === ref.current;
      }}
      onClick={(event) => event.target === ref.current && pressedOutside.current && onClose()}
    >
      <div className="modal-body">{children}</div>
    </dialog>
  );
}
