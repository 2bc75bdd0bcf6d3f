import type { Literal, Nodes, Parents, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfmTable } from "micromark-extension-gfm-table";
import type { Span } from "../../api/generated";

/** A `goal` is a heading that the view scrolls to. It is not painted. */
export type Tone = "quote" | "match" | "current" | "goal";
export type TonedSpan = Span & { tone: Tone };

export interface Highlighted extends Literal {
  type: "highlighted";
  tone: Tone;
}

declare module "mdast" {
  interface PhrasingContentMap {
    highlighted: Highlighted;
  }
  interface RootContentMap {
    highlighted: Highlighted;
  }
}

// In a document an indent is not code, and `[1]: …` is a note that must be shown.
const options = (literal: string[]) => ({
  extensions: [
    gfmTable(),
    cjkFriendlyExtension(),
    { disable: { null: ["codeIndented", "definition", ...literal] } },
  ],
  mdastExtensions: [gfmTableFromMarkdown()],
});
const AUTHORED = options([]);
// Text that was read into Markdown has no emphasis or links, so in `2*3*4` the signs are its own.
const EXTRACTED = options(["attention", "labelStartLink", "setextUnderline"]);

/** A stretch of a document as Markdown, with spans of its source highlighted. */
export function parseMarked(
  text: string,
  spans: readonly TonedSpan[],
  authored = true,
): RootContent[] {
  const head = missingHead(text);
  const source = head + text;
  const moved = spans.map((span) => ({
    ...span,
    start: span.start + head.length,
    end: span.end + head.length,
  }));
  const root = fromMarkdown(source, authored ? AUTHORED : EXTRACTED);
  highlight(root, source, moved);
  return root.children;
}

/** Text that is not Markdown, such as source code, with spans highlighted. */
export function markPlain(text: string, spans: readonly TonedSpan[]): RootContent[] {
  return cut(text, text, 0, spans);
}

/** An empty head for rows whose table began in an earlier stretch. */
function missingHead(text: string): string {
  const [first = "", second = ""] = text.split("\n", 2);
  if (!/^\|.*\|$/.test(first) || /^\|[-:| ]+\|$/.test(second)) return "";
  const columns = first.split(/(?<!\\)\|/).length - 2;
  return `${"| ".repeat(columns)}|\n${"|-".repeat(columns)}|\n`;
}

function highlight(parent: Parents, source: string, spans: readonly TonedSpan[]) {
  const children = parent.children.flatMap((node: Nodes): Nodes[] => {
    const [from = 0, to = 0] = [node.position?.start.offset, node.position?.end.offset];
    const inside = spans.filter(({ start, end }) => start < to && end > from);
    if (inside.length === 0 || (node.type === "html" && /^<br/i.test(node.value))) return [node];
    if ("children" in node) highlight(node, source, inside);
    if (!("value" in node)) return [node];
    // A fence's first line is not part of its code.
    const start = node.type === "code" ? source.indexOf("\n", from) + 1 : from;
    const parts = cut(node.value, source, start, inside);
    return node.type === "code" ? [{ type: "paragraph", children: parts }] : parts;
  });
  Object.assign(parent, { children });
}

/** A value is its source less escapes and indents, so each character is sought in turn. */
function cut(value: string, source: string, from: number, spans: readonly TonedSpan[]) {
  const parts: Array<Highlighted | { type: "text"; value: string; tone?: undefined }> = [];
  if (spans.length === 0) return [{ type: "text" as const, value }];
  let at = from;
  for (const character of value) {
    const entity = /^&#?\w+;/.exec(source.slice(at, at + 12))?.[0];
    const decoded = entity && character !== "&";
    if (!decoded) at = Math.max(at, source.indexOf(character, at));
    const tone = spans.findLast(({ start, end }) => start <= at && at < end)?.tone;
    at += decoded ? entity.length : character.length;
    const last = parts.at(-1);
    if (last && last.tone === tone) last.value += character;
    else if (tone) parts.push({ type: "highlighted", tone, value: character });
    else parts.push({ type: "text", value: character });
  }
  return parts;
}
