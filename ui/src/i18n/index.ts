import { createStore, useStore } from "../lib/store";
import { en, type Strings } from "./en";

export type { Strings };

export const strings = createStore(en);

export function useStrings(): Strings {
  return useStore(strings);
}

let wanted = "en";

export async function showLanguage(language: "en" | "zh") {
  wanted = language;
  const loaded = language === "zh" ? (await import("./zh")).zh : en;
  if (wanted !== language) return;
  document.documentElement.lang = loaded.locale;
  strings.set(loaded);
}
