import type { Span } from "../api/generated";

export type Segment = { start: number; text: string; marked: boolean };

/** Cuts text at the spans' edges. Spans may overlap, come in any order or reach past the end. */
export function segments(text: string, spans: readonly Span[]): Segment[] {
  const result: Segment[] = [];
  let at = 0;
  const take = (until: number, marked: boolean) => {
    const piece = text.slice(at, until);
    if (!piece) return;
    const last = result.at(-1);
    if (last?.marked === marked) last.text += piece;
    else result.push({ start: at, text: piece, marked });
    at += piece.length;
  };
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    take(span.start, false);
    take(span.end, true);
  }
  take(text.length, false);
  return result;
}

/** Drops the start of a text so that its first match shows within a line or two. */
export function excerpt(text: string, spans: readonly Span[], lead: number) {
  const first = Math.min(...spans.map((span) => span.start));
  if (spans.length === 0 || first <= lead) return { text, spans };
  let cut = first - lead;
  const space = text.slice(cut, first).search(/\s/);
  if (space >= 0) cut += space + 1;
  else if (/[\udc00-\udfff]/.test(text.charAt(cut))) cut += 1;
  return {
    text: `…${text.slice(cut)}`,
    spans: spans.map((span) => ({ start: span.start - cut + 1, end: span.end - cut + 1 })),
  };
}
