import { useStrings } from "../i18n";
import { Logo } from "../kit/Logo";
import { TopBar } from "../shell/TopBar";
import { ConnectForm } from "./ConnectForm";

const focusKey = (screen: HTMLElement | null) =>
  screen?.querySelector<HTMLElement>("[data-autofocus]")?.focus();

export function FirstRun() {
  const t = useStrings();
  return (
    <>
      <TopBar />
      <div className="scroll">
        <div ref={focusKey} className="setup first-run column stack">
          <div className="setup-head">
            <Logo size={56} />
            <h1 className="title">{t.setup.title}</h1>
            <p className="lead">{t.setup.body}</p>
          </div>
          <ConnectForm />
          <p className="hint">{t.setup.privacy}</p>
        </div>
      </div>
    </>
  );
}
