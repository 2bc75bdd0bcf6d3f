/**
 * True for a key that belongs to an input method. WebKit ends the composition before it reports
 * the Enter that committed it, so there only `keyCode` 229 tells.
 */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
