import { createElement, memo } from "react";
import { render } from "../../markdown/render";
import { markPlain, parseMarked, type TonedSpan } from "./marked";
import "../../markdown/prose.css";

/** Not Markdown, Markdown as its author wrote it, or another format read into Markdown. */
export type Form = "plain" | "authored" | "extracted";
type Props = { text: string; spans: TonedSpan[]; form: Form };

export const Piece = memo(
  ({ text, spans, form }: Props) => {
    const markdown = form !== "plain";
    const nodes = markdown ? parseMarked(text, spans, form === "authored") : markPlain(text, spans);
    const children = nodes.map((node) => render(node, () => null));
    return createElement("div", { className: markdown ? "prose" : "plain" }, ...children);
  },
  (before, after) =>
    before.text === after.text && JSON.stringify(before.spans) === JSON.stringify(after.spans),
);
