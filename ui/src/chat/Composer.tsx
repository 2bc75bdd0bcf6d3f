import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { type Failure, toFailure } from "../api/failure";
import { reconnecting } from "../api/notices";
import { FilePicker } from "../files/FilePicker";
import { useStrings } from "../i18n";
import { IconButton } from "../kit/Button";
import { FailureNote } from "../kit/Note";
import { isComposing } from "../lib/keys";
import { touch } from "../lib/media";
import { useStore } from "../lib/store";
import { Attachments } from "../shell/screens";
import type { ChatDraft } from "./drafts";

type Props = {
  draft: ChatDraft;
  onSend(): Promise<void>;
  /** Set while an answer is being written. */
  onStop: (() => void) | null;
  children: ReactNode;
};

export function Composer({ draft, onSend, onStop, children }: Props) {
  const t = useStrings();
  const { keeper, intake } = draft;
  const { text, attachments } = useStore(keeper.draft);
  const arriving = useStore(intake.arriving);
  const sending = useStore(keeper.sending);
  const [refusal, setRefusal] = useState<{ draft: ChatDraft; failure: Failure }>();
  const field = useRef<HTMLTextAreaElement>(null);
  const filled = text.trim() !== "" || attachments.length > 0;
  const ready = filled && arriving.length === 0 && !sending && !onStop;

  // "Not answering" stops being true once the runtime is back.
  useEffect(() => reconnecting.subscribe(() => reconnecting.get() || setRefusal(undefined)), []);

  useLayoutEffect(() => {
    // On a touch screen the keyboard would cover the conversation that was just opened.
    if (draft && !touch.get()) field.current?.focus({ preventScroll: true });
  }, [draft]);

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "";
    if (text) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  function send() {
    if (!ready) return;
    setRefusal(undefined);
    if (!touch.get()) field.current?.focus();
    onSend().catch((error) => setRefusal({ draft, failure: toFailure(error) }));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
    if (touch.get() && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    send();
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text itself.
    if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    void intake.add({ files: Array.from(files) });
  }

  return (
    <div className="composer-area column stack">
      {refusal?.draft === draft && <FailureNote failure={refusal.failure} />}
      <div className="composer">
        {attachments.length + arriving.length > 0 && <Attachments draft={draft} />}
        <textarea
          ref={field}
          id="composer"
          rows={1}
          aria-label={t.chat.message}
          placeholder={t.chat.placeholder}
          value={text}
          onChange={(event) => keeper.edit({ text: event.target.value })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div className="composer-tools">
          <FilePicker id="attach" onPick={intake.add}>
            {(open) => <IconButton icon="attach" label={t.chat.attach} onClick={open} />}
          </FilePicker>
          {children}
          <IconButton
            id={onStop ? "stop" : "send"}
            className="composer-send"
            look="primary"
            icon={onStop ? "stop" : "up"}
            label={onStop ? t.chat.stop : t.chat.send}
            disabled={!onStop && !ready}
            // The second half of a double click on Send must not stop the answer it started.
            onClick={(event) => event.detail < 2 && (onStop ?? send)()}
          />
        </div>
      </div>
    </div>
  );
}
