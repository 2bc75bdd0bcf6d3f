import type { Literal, Parents, RootContent } from "mdast";
import { MARKER } from "../citations/markers";

/** A citation marker in running text. `index` counts the markers of its top-level block. */
export interface Marker extends Literal {
  type: "marker";
  index: number;
}

declare module "mdast" {
  interface PhrasingContentMap {
    marker: Marker;
  }
  interface RootContentMap {
    marker: Marker;
  }
}

/** Splitting by this leaves text at even places, and a marker or nothing at odd ones. */
const CUT = new RegExp(String.raw` ?\[\^(${MARKER})\]|(?=[，。；：！？、（）“”「」])`);
const LABEL = new RegExp(String.raw`^\^${MARKER}$`);

/** Cuts text nodes at citation markers and before Chinese punctuation. Code has no text nodes. */
export function splitText(parent: Parents): undefined {
  const children: RootContent[] = parent.children;
  const result = children.flatMap((node): RootContent[] => {
    const text = node.type === "text" ? node.value : mistakenForLink(node);
    if (text !== null) return text.split(CUT).flatMap(toNode);
    if ("children" in node) splitText(node);
    return [node];
  });
  Object.assign(parent, { children: result });
}

function toNode(value: string | undefined, place: number): RootContent[] {
  if (!value) return [];
  return [place % 2 === 0 ? { type: "text", value } : { type: "marker", value, index: 0 }];
}

/** `[^F1-2](sic)` is a marker and an aside, though it has the form of a link. */
function mistakenForLink(node: RootContent): string | null {
  if (node.type !== "link" || node.children.length !== 1) return null;
  const [label] = node.children;
  return label?.type === "text" && LABEL.test(label.value) ? `[${label.value}](${node.url})` : null;
}
