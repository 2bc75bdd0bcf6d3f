import type { Share } from "../api/transport";

/** Apps repeat themselves: the link in the text, the title as the text. Each is said once. */
export function textOf({ title, text, url }: Pick<Share, "title" | "text" | "url">): string {
  const parts = [title, text, url].map((part) => part?.trim() ?? "");
  const saidElsewhere = (part: string, index: number) =>
    parts.some((other, at) => holds(other, part) && (at < index || !holds(part, other)));
  return parts.filter((part, index) => part && !saidElsewhere(part, index)).join("\n");
}

/** The draft's text with a share's below it. A share that is offered again is not added twice. */
export function appended(draft: string, shared: string): string {
  if (!shared || `\n${draft}\n`.includes(`\n${shared}\n`)) return draft;
  return draft.trim() ? `${draft}\n\n${shared}` : shared;
}

/** As whole words: `https://a.example/1` is not in `https://a.example/12`. */
function holds(text: string, part: string): boolean {
  const spaced = (words: string) => ` ${words.replace(/\s+/g, " ")} `;
  return spaced(text).includes(spaced(part));
}
