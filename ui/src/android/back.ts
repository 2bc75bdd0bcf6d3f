import { closeReader, reading } from "../reader/reading";

/** Closes what lies on top, and says whether there was anything. */
function closeTopmost(): boolean {
  const open = Array.from(document.querySelectorAll<HTMLDialogElement>("dialog[open]"));
  // Only the topmost dialog can hold the focus.
  const dialog = document.activeElement?.closest<HTMLDialogElement>("dialog[open]") ?? open.at(-1);
  if (dialog) dialog.close();
  else if (reading.get()) closeReader();
  else return false;
  return true;
}

/** MainActivity.kt offers Back to the page first. If it is not taken, it goes back or leaves. */
export function followBack() {
  addEventListener("android-back", (event) => closeTopmost() && event.preventDefault());
}
