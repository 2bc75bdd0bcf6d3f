/** A hidden page is never painted, and must start all the same. */
const WITHOUT_A_FRAME_MS = 150;

let painted: Promise<unknown> | undefined;

/** Resolves once the page is on screen. Work that waits for it does not delay the first keystroke. */
export function firstFrame(): Promise<unknown> {
  painted ??= new Promise((resolve) => {
    // The second frame is asked for only when the first has been shown.
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, WITHOUT_A_FRAME_MS);
  });
  return painted;
}
