import { fenceAfter } from "../citations/markers";

const CODE_SPAN = /(`+)[^`].*?\1/g;
const HALF_LINK = /(!?)\[([^[\]^]*)\]\([^)]*$/;
const TABLE_RULE = /^\s*\|[\s:|-]*$/;

/**
 * Growing text as it will most likely end, so that its syntax does not flash by: open bold and
 * code are closed, half a link is only its label, and a table waits until it has a row.
 */
export function mendTail(text: string): string {
  const lines = text.split("\n");
  const last = lines.pop() ?? "";
  const fence = lines.reduce<string | null>((open, line) => fenceAfter(line, open), null);
  if (fence || fenceAfter(last, null)) return text;
  if (isRow(last) && !isRow(lines.at(-1))) return lines.join("\n");
  if (TABLE_RULE.test(last) && isRow(lines.at(-1)) && !isRow(lines.at(-2))) {
    return lines.slice(0, -1).join("\n");
  }
  return [...lines, mendLine(last)].join("\n");
}

const isRow = (line = "") => line.trimStart().startsWith("|");
const outsideCode = (line: string) => line.replace(CODE_SPAN, (span) => "x".repeat(span.length));

function mendLine(line: string): string {
  const prose = outsideCode(line);
  const code = /`+/.exec(prose);
  if (code) {
    const empty = code.index + code[0].length === line.length;
    return closeBold(empty ? line.slice(0, code.index) : line + code[0]);
  }
  const link = HALF_LINK.exec(prose);
  if (!link) return closeBold(line);
  const [, image, label = ""] = link;
  const kept = image ? "" : line.slice(link.index + 1, link.index + 1 + label.length);
  return closeBold(line.slice(0, link.index) + kept);
}

function closeBold(line: string): string {
  const bare = line.replace(/\*+$/, "");
  const parts = outsideCode(bare).split("**");
  if (parts.length % 2 === 0 && /^[^\s*]/.test(parts.at(-1) ?? "")) return `${bare.trimEnd()}**`;
  // Stars that end the line either close something or have nothing to open yet.
  return parts.length % 2 === 1 && !parts.join("").includes("*") ? bare : line;
}
