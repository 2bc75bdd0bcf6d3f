import type { Span } from "../api/generated";
import { segments } from "../lib/spans";

export function Marked({ text, spans }: { text: string; spans: readonly Span[] }) {
  return segments(text, spans).map((part) =>
    part.marked ? <mark key={part.start}>{part.text}</mark> : part.text,
  );
}
