/** What stands between `[^` and `]`: `F1-2`, `W3`, `M1-00:01:30`. */
export const MARKER = String.raw`[FWM]\d[A-Za-z\d:-]*`;

const FOOTNOTE = new RegExp(String.raw`^ {0,3}\[\^${MARKER}\][:：]`);
const OPEN_QUOTE = /^\s*(?:["“„「『«＂][^"”“」』»＂]*)?$/;
const OTHER_FOOTNOTE = /^( {0,3})(\[\^[^\]]+\]:)/;
const FENCE = /^(?:[\s>]|[-*+] |\d+[.)] )*(`{3,}|~{3,})(.*)$/;
const HALF_MARKER = /\[(?:\^[\w:-]*)?$/;
/** A marker alone on the last line may be a footnote whose colon has not come yet. */
const HALF_FOOTNOTE = new RegExp(String.raw`^ {0,3}\[\^${MARKER}\]$`);

/**
 * The answer without its citation footnotes, which are shown as sources instead. In `unfinished`
 * text, a marker or footnote that has only half arrived is held back too. Code is left alone.
 */
export function hideFootnotes(text: string, unfinished: boolean): string {
  const lines = text.split(/\r?\n/);
  const kept: string[] = [];
  let fence: string | null = null;
  /** The text so far of a footnote that may go on in the next line. */
  let footnote: string | null = null;
  let hid = false;
  for (const [index, whole] of lines.entries()) {
    if (fence) {
      fence = fenceAfter(whole, fence);
      kept.push(whole);
    } else if (FOOTNOTE.test(whole)) {
      hid = true;
      footnote = whole.replace(FOOTNOTE, "");
    } else if (footnote !== null && OPEN_QUOTE.test(footnote) && whole.trim() !== "") {
      footnote += whole;
    } else {
      footnote = null;
      fence = fenceAfter(whole, null);
      const line = unfinished && index === lines.length - 1 ? holdBack(whole) : whole;
      // Any other footnote is ordinary text; unescaped, it would be read as a link definition.
      kept.push(line.replace(OTHER_FOOTNOTE, "$1\\$2"));
    }
  }
  const visible = kept.join("\n").trimEnd();
  // Models like to rule off their footnotes.
  return hid && !fence ? visible.replace(/\n\n(?:-{3,}|\*{3,})$/, "") : visible;
}

/** The fence that is open after `line`, given the one that was open before it. */
export function fenceAfter(line: string, open: string | null): string | null {
  const [, marks, rest = ""] = FENCE.exec(line) ?? [];
  if (!marks) return open;
  if (open) return marks.startsWith(open) && rest.trim() === "" ? null : open;
  return marks.startsWith("`") && rest.includes("`") ? null : marks;
}

function holdBack(line: string): string {
  const inCodeSpan = (line.match(/`+/g)?.length ?? 0) % 2 === 1;
  if (inCodeSpan) return line;
  const rest = line.replace(HALF_MARKER, "");
  return HALF_FOOTNOTE.test(rest) ? "" : rest;
}
