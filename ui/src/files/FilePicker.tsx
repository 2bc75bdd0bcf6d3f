import { type ReactNode, useRef } from "react";
import type { Incoming } from "../api/transport";

type Props = {
  id: string;
  onPick(incoming: Incoming): void;
  children(open: () => void): ReactNode;
};

export function FilePicker({ id, onPick, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      {children(() => input.current?.click())}
      <input
        ref={input}
        id={id}
        type="file"
        multiple
        className="visually-hidden"
        tabIndex={-1}
        aria-hidden="true"
        onChange={({ target }) => {
          const files = Array.from(target.files ?? []);
          // Otherwise picking the same file again would not count as a change.
          target.value = "";
          if (files.length > 0) onPick({ files });
        }}
      />
    </>
  );
}
