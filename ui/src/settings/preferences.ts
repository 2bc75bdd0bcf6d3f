import { call } from "../api/client";
import type { Preferences, PreferencesPatch, SettingsView } from "../api/generated";
import { report } from "../kit/toasts";

export const isLocked = (view: SettingsView, name: keyof Preferences) => view.locked.includes(name);

export function update(patch: PreferencesPatch) {
  return call("settings.update", patch).catch(report);
}

/** The props that tie a control to one preference. */
export function bind<K extends keyof Preferences>(view: SettingsView, name: K) {
  return {
    value: view.preferences[name],
    disabled: isLocked(view, name),
    onValue: (value: Preferences[K]) => update({ [name]: value }),
  };
}
