/** A tab on the runtime's own machine is never out of its reach, and needs no second copy of the history. */
export function wantsWorker(): boolean {
  return location.protocol === "https:" || matchMedia("(display-mode: standalone)").matches;
}
