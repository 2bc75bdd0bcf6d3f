import { type ReactNode, useRef } from "react";
import { type Incoming, transport } from "../api/transport";
import { strings } from "../i18n";

type Props = {
  id: string;
  onPick(incoming: Incoming): void;
  children(open: () => void): ReactNode;
};

export function FilePicker({ id, onPick, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const open = async () => {
    if (!transport.shell) return input.current?.click();
    // With paths, a large file never passes through the page.
    const paths = await (await transport.shell()).pickFiles(strings.get().documents.add);
    if (paths.length > 0) onPick({ paths });
  };
  return (
    <>
      {children(open)}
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
