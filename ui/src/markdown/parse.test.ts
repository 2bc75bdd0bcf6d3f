import fc from "fast-check";
import type { Nodes } from "mdast";
import { expect, test } from "vitest";
import { readHtml } from "./html";
import { type Parsed, parse } from "./parse";

function outline(node: Nodes): string {
  if (node.type === "text") return node.value;
  const inside = "children" in node ? node.children.map(outline).join("") : "";
  const content = ("value" in node ? node.value : inside) + ("url" in node ? `>${node.url}` : "");
  return node.type === "paragraph" ? content : `${node.type}(${content})`;
}
const outlines = ({ blocks }: Parsed) => blocks.map(({ node }) => outline(node));

test.each([
  ["请看**“第二章”**的内容", "请看strong(“第二章”)的内容"],
  ["**提示：**先保存", "strong(提示：)先保存"],
  ["Tea is $4 and cake is $6.", "Tea is $4 and cake is $6."],
  ["From ~3 to ~5, not ~~9~~", "From ~3 to ~5, not delete(9)"],
  ["**Bold.**[^F1-2] and `[^F1-3]`", "strong(Bold.)marker(F1-2) and inlineCode([^F1-3])"],
  ["Both [^F1-1][^M1-00:01:30].", "Bothmarker(F1-1)marker(M1-00:01:30)."],
  ["Fact[^F1-2](https://a.example)", "Factmarker(F1-2)(link(https://a.example>https://a.example))"],
  ["https://a.example/x[^F1-2]", "link(https://a.example/x>https://a.example/x)marker(F1-2)"],
  ["见 https://a.example/x，然后", "见 link(https://a.example/x>https://a.example/x)，然后"],
  ["![map][m]\n\n[m]: https://a.example/m.png", "image(>https://a.example/m.png)"],
])("%s", (text, expected) => {
  expect(outlines(parse(text))[0]).toBe(expected);
});

test("parsing as the text grows gives what parsing it whole gives", () => {
  const lines = ["", "", "Text[^F1-1]", "# Head", "===", "---", "- item", "  more"];
  lines.push(
    "- a\n    - b",
    "1. one",
    "2. two",
    "> quote",
    "```",
    "| a | b |",
    "|---|---|",
    "<div>",
    "**b**",
  );
  const texts = fc.array(fc.constantFrom(...lines), { maxLength: 14, size: "max" });
  const property = fc.property(texts, fc.integer({ min: 1, max: 9 }), (parts, stride) => {
    const text = parts.join("\n");
    let grown: Parsed | undefined;
    for (let end = 0; end < text.length + stride; end += stride) {
      grown = parse(text.slice(0, end), grown);
      expect(outlines(grown)).toEqual(outlines(parse(text.slice(0, end))));
    }
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 150 });
}, 30_000);

test("finished blocks stay the same objects, unless the text is replaced", () => {
  const earlier = parse("One\n\nTwo\n\nThree");
  expect(parse("One\n\nTwo\n\nThree and more", earlier).blocks[0]).toBe(earlier.blocks[0]);
  expect(outlines(parse("New\n\nTwo\n\nThree", earlier))).toEqual(["New", "Two", "Three"]);
});

test("HTML stays text, apart from breaks and images", () => {
  expect(readHtml(`<b onclick="x()"><br/><IMG alt='A' src=http://a.example/?a&amp;b></b>`)).toEqual(
    [
      { type: "text", value: '<b onclick="x()">' },
      { type: "break" },
      { type: "text", value: "" },
      { type: "image", url: "http://a.example/?a&b", alt: "A" },
      { type: "text", value: "</b>" },
    ],
  );
});
