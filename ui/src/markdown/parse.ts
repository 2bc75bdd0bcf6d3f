import type { Definition, Nodes, RootContent } from "mdast";
import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { gfmAutolinkLiteralFromMarkdown } from "mdast-util-gfm-autolink-literal";
import { gfmStrikethroughFromMarkdown } from "mdast-util-gfm-strikethrough";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTaskListItemFromMarkdown } from "mdast-util-gfm-task-list-item";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfmStrikethrough } from "micromark-extension-gfm-strikethrough";
import { gfmTable } from "micromark-extension-gfm-table";
import { gfmTaskListItem } from "micromark-extension-gfm-task-list-item";
import { splitText } from "./splitText";

/** A top-level node, the offset of its first line and the citation markers in it. */
export type Block = { start: number; node: RootContent; markers: string[] };
export type Parsed = { text: string; blocks: Block[] };

// GFM without footnotes, whose syntax the citations use. Bare addresses become links only after
// `splitText`, so that they end before a marker or Chinese punctuation.
const OPTIONS: Options = {
  extensions: [
    gfmTable(),
    gfmTaskListItem(),
    gfmStrikethrough({ singleTilde: false }),
    cjkFriendlyExtension(),
  ],
  mdastExtensions: [
    { transforms: [splitText] },
    gfmTableFromMarkdown(),
    gfmTaskListItemFromMarkdown(),
    gfmStrikethroughFromMarkdown(),
    gfmAutolinkLiteralFromMarkdown(),
  ],
};

/**
 * Given the result for an earlier state of a growing text, parses only its last two blocks again
 * (the last may yet join the one before) and returns the others as the same objects.
 */
export function parse(text: string, earlier?: Parsed): Parsed {
  if (earlier?.text === text) return earlier;
  const [open, last] = earlier?.blocks.slice(-2) ?? [];
  const grown = earlier && open && last && text.startsWith(earlier.text.slice(0, last.start + 1));
  const from = grown ? open.start : 0;
  const root = fromMarkdown(text.slice(from), OPTIONS);

  const definitions = new Map<string, Definition>();
  walk(root, (node) => {
    if (node.type !== "definition" || definitions.has(node.identifier)) return;
    definitions.set(node.identifier, node);
  });
  const blocks = root.children.map((node) => {
    const { offset = 0, column = 1 } = node.position?.start ?? {};
    return { start: from + offset - (column - 1), node, markers: finish(node, definitions) };
  });
  return { text, blocks: grown ? [...earlier.blocks.slice(0, -2), ...blocks] : blocks };
}

/** Makes a block stand alone: references get their address and markers their place in it. */
function finish(block: RootContent, definitions: Map<string, Definition>): string[] {
  const markers: string[] = [];
  walk(block, (node) => {
    if (node.type === "marker") node.index = markers.push(node.value) - 1;
    if (node.type === "linkReference" || node.type === "imageReference") {
      const type = node.type === "linkReference" ? "link" : "image";
      Object.assign(node, { type, url: definitions.get(node.identifier)?.url ?? "" });
    }
  });
  return markers;
}

function walk(node: Nodes, visit: (node: Nodes) => void) {
  visit(node);
  if ("children" in node) for (const child of node.children) walk(child, visit);
}
