import { useEffect } from "react";
import type { Preferences } from "../api/generated";
import { useQuery } from "../api/query";
import { showLanguage } from "../i18n";
import { report } from "../kit/toasts";
import { systemDark } from "../lib/media";

type Appearance = Pick<Preferences, "theme" | "language">;

/** Only a hint against a flash at start: the preferences themselves live in the runtime. */
const HINT = "appearance";

let current: Appearance = { theme: "system", language: "system" };

function apply(appearance: Appearance) {
  current = appearance;
  const { theme, language } = appearance;
  const dark = theme === "system" ? systemDark.get() : theme === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  const chinese = (language === "system" ? navigator.language : language).startsWith("zh");
  return showLanguage(chinese ? "zh" : "en");
}

export function restoreAppearance() {
  try {
    current = { ...current, ...JSON.parse(localStorage.getItem(HINT) ?? "{}") };
  } catch {
    // Storage can be switched off; the runtime's answer follows in a moment.
  }
  systemDark.subscribe(() => void apply(current));
  return apply(current);
}

export function useAppearance() {
  const { theme, language } = useQuery("settings.get", {}).data?.preferences ?? {};
  useEffect(() => {
    if (!theme || !language) return;
    if (theme === current.theme && language === current.language) return;
    apply({ theme, language }).catch(report);
    try {
      localStorage.setItem(HINT, JSON.stringify({ theme, language }));
    } catch {
      // Without the hint the next start only shows the system's look for a moment.
    }
  }, [theme, language]);
}
