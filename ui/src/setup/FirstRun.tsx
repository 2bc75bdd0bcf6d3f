import { useEffect, useRef } from "react";
import { useDraft } from "../chat/drafts";
import { useDropTarget } from "../files/drops";
import { useStrings } from "../i18n";
import { Logo } from "../kit/Logo";
import { Note } from "../kit/Note";
import { useStore } from "../lib/store";
import { TopBar } from "../shell/TopBar";
import { ConnectForm } from "./ConnectForm";

/** Stands in for a new chat until a model is connected, and keeps that chat's draft. */
export function FirstRun({ project }: { project?: string }) {
  const t = useStrings();
  const { keeper, intake } = useDraft({ project });
  const { text, attachments } = useStore(keeper.draft);
  useDropTarget(t.chat.drop, intake.add);

  const screen = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // The composer was here a moment ago: the rest of a question must not be sent as a key.
    if (keeper.draft.get().text) return;
    screen.current?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
  }, [keeper]);

  return (
    <>
      <TopBar />
      <div className="scroll">
        <div ref={screen} className="setup first-run column stack">
          <div className="setup-head">
            <Logo size={56} />
            <h1 className="title">{t.setup.title}</h1>
            <p className="lead">{t.setup.body}</p>
          </div>
          {(text || attachments.length > 0) && (
            <Note tone="plain" icon="compose">
              {t.setup.draftKept}
            </Note>
          )}
          <ConnectForm />
          <p className="hint">{t.setup.privacy}</p>
        </div>
      </div>
    </>
  );
}
