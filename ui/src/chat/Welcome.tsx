import { useStrings } from "../i18n";
import { Logo } from "../kit/Logo";
import { useStore } from "../lib/store";
import type { DraftKeeper } from "./DraftKeeper";

export function Welcome({ inProject }: { inProject: boolean }) {
  const t = useStrings();
  return (
    <div className="welcome column">
      <Logo size={48} />
      <h1 className="title">{t.chat.welcome}</h1>
      <p className="lead">{inProject ? t.chat.projectBody : t.chat.welcomeBody}</p>
    </div>
  );
}

export function Starters({ keeper }: { keeper: DraftKeeper }) {
  const t = useStrings();
  // A starter replaces the text, so it is offered only while there is none to lose.
  const hidden = useStore({ ...keeper.draft, get: () => keeper.draft.get().text !== "" });
  return (
    <div className="starters column" data-hidden={hidden}>
      {t.chat.starters.map(({ title, hint, prompt }) => (
        <button
          key={title}
          type="button"
          onClick={() => {
            keeper.edit({ text: prompt });
            document.getElementById("composer")?.focus();
          }}
        >
          {title}
          <span className="hint">{hint}</span>
        </button>
      ))}
    </div>
  );
}
