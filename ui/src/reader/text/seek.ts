import type { Heading, Highlight, Passage } from "../../api/generated";

/** A document's passages in order. Leaving the loop stops the fetching. */
export type Text = AsyncIterable<Passage> | Iterable<Passage>;
/** It has a span in each passage that it touches. */
export type TextMatch = { page: number | null; spans: Highlight[] };

/** As many as `documents.find` gives for pages. */
export const MOST_MATCHES = 500;

/** A pattern for these very words, in any case and with any spacing. */
function wordsOf(text: string): string {
  return text
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
}

export async function findWords(text: Text, query: string): Promise<TextMatch[]> {
  const pattern = new RegExp(wordsOf(query), "giu");
  const matches: TextMatch[] = [];
  /** The passages in which a match may yet begin, each from where that could be. */
  let open: Array<Passage & { from: number }> = [];
  for await (const passage of text) {
    open.push({ ...passage, from: 0 });
    const joined = open.map(({ text, from }) => text.slice(from)).join("");
    const cover = (start: number, end: number) => {
      let at = 0;
      return open.flatMap((part) => {
        const shift = part.from - at;
        at += part.text.length - part.from;
        const from = Math.max(part.from, start + shift);
        const to = Math.min(part.text.length, end + shift);
        return from < to ? [{ ...part, from, to }] : [];
      });
    };
    let searched = 0;
    for (const { index, 0: found } of joined.matchAll(pattern)) {
      searched = index + found.length;
      const parts = cover(index, searched);
      const spans = parts.map(({ number, from, to }) => ({
        passage: number,
        start: from,
        end: to,
      }));
      if (matches.push({ page: parts[0]?.page ?? null, spans }) === MOST_MATCHES) return matches;
    }
    open = cover(Math.max(searched, startOfLast(joined, query.length)), joined.length);
  }
  return matches;
}

/** Where the last `count` characters begin. Spaces do not count, since a match may hold any number. */
function startOfLast(text: string, count: number): number {
  let at = text.length;
  for (let left = count; left > 0 && at > 0; ) if (text.charAt(--at).trim()) left--;
  return at;
}

/** The start of a page or, if that has no text, of the next that has; failing that, the end. */
export async function findPage(text: Text, page: number): Promise<Highlight> {
  let passage = 1;
  for await (const next of text) {
    passage = next.number;
    if ((next.page ?? page) >= page) break;
  }
  return { passage, start: 0, end: 0 };
}

/** An entry of the outline as a line of the text. Without such a line, the start of its page. */
export async function findHeading(text: Text, outline: Heading[], index: number) {
  const heading = outline[index];
  if (!heading) return null;
  const { title, page } = heading;
  const pattern = new RegExp(`^(#+ +)(${wordsOf(title)})[ #]*$`, "gimu");
  let before = outline.slice(0, index).filter((h) => h.title === title && h.page === page).length;
  let fallback: Highlight | null = null;
  for await (const passage of text) {
    const past = page === null ? 0 : (passage.page ?? page) - page;
    if (past < 0) continue;
    fallback ??= { passage: passage.number, start: 0, end: 0 };
    if (past > 0) break;
    for (const { index: at, 1: hashes = "", 2: words = "" } of passage.text.matchAll(pattern)) {
      const start = at + hashes.length;
      if (before-- === 0) return { passage: passage.number, start, end: start + words.length };
    }
  }
  return fallback;
}
