import { invoke } from "@tauri-apps/api/core";

/** An option that this desktop does not have is null. */
export type DesktopOptions = {
  close_to_tray: boolean | null;
  start_at_login: boolean;
  notifications: boolean;
  look_for_updates: boolean | null;
};

export type CommandLine = {
  on_path: { path: string; version: string | null; is_current: boolean } | null;
  bundled: string | null;
};

export type Update = { version: string; notes: string | null };

/** What only the desktop window can do. */
export const shell = {
  pickFiles: (title: string) => invoke<string[]>("pick_files", { title }),
  pickFolder: (title: string) => invoke<string | null>("pick_folder", { title }),
  options: () => invoke<DesktopOptions>("desktop_options"),
  setOption: (name: keyof DesktopOptions, on: boolean) =>
    invoke<DesktopOptions>("set_desktop_option", { name, on }),
  findCommandLine: () => invoke<CommandLine>("find_command_line"),
  /** Gives a newer version once it is downloaded and its signature holds. */
  checkUpdate: () => invoke<Update | null>("check_update"),
  installUpdate: () => invoke<void>("install_update"),
};

export type Shell = typeof shell;
