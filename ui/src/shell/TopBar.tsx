import { type ReactNode, useEffect } from "react";
import { useStrings } from "../i18n";
import { IconButton } from "../kit/Button";
import { navigate, paths } from "../lib/route";
import { drawerOpen } from "./Sidebar";

/** The strip above a page. `title` names the page in the browser's tab and history. */
export function TopBar({ title, children }: { title?: string; children?: ReactNode }) {
  const t = useStrings();
  useEffect(() => {
    document.title = title ? `${title} – Baleen` : "Baleen";
  }, [title]);
  return (
    <header className="top-bar">
      <IconButton
        className="phone-only"
        icon="menu"
        label={t.shell.openMenu}
        onClick={() => drawerOpen.set(true)}
      />
      <div className="top-bar-title">{children}</div>
      <IconButton
        className="phone-only"
        icon="compose"
        label={t.shell.newChat}
        onClick={() => navigate(paths.newChat())}
      />
    </header>
  );
}
