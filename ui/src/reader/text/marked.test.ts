import type { Nodes } from "mdast";
import { expect, test } from "vitest";
import { markPlain, parseMarked } from "./marked";
import { joinSpans, toPieces } from "./pieces";

const flat = (node: Nodes): Nodes[] => ("children" in node ? node.children.flatMap(flat) : [node]);
const lit = (nodes: Nodes[]) =>
  nodes.flatMap(flat).flatMap((node) => (node.type === "highlighted" ? [node.value] : []));
const spanOf = (text: string, words: string) => {
  const start = text.indexOf(words);
  return [{ start, end: start + words.length, tone: "quote" as const }];
};

test.each([
  ["# Krill\n\nThey **swarm** at dusk.", "warm** at", ["warm", " at"]],
  ["| a | b |\n|---|---|\n| x \\| y | 蓝鲸 🐋 |", "y | 蓝鲸 🐋", ["y", "蓝鲸 🐋"]],
  ["> one\n> two three", "three", ["three"]],
  ["Fish &amp; chips &copy; cost 5\\*3 pounds", "pounds", ["pounds"]],
  ["```sh\nsh krill\n```", "krill", ["krill"]],
  ["[1]: whales.pdf", "whales", ["whales"]],
])("the source %j is highlighted where it shows", (text, words, shown) => {
  expect(lit(parseMarked(text, spanOf(text, words)))).toEqual(shown);
});

test("rows that lost their head are still a table", () => {
  const text = "| 2020 | a \\| b |\n| 2021 | krill |\n";
  const nodes = parseMarked(text, spanOf(text, "krill"));
  expect(nodes).toMatchObject([{ type: "table", align: [null, null] }]);
  expect(lit(nodes)).toEqual(["krill"]);
});

test("in text from another format, signs that look like Markdown are shown", () => {
  const text = "2*3*4 is __init__ of a[i](x)\n=";
  expect(lit(parseMarked(text, spanOf(text, text), false)).join("")).toBe(text);
});

test("plain text keeps every character", () => {
  const text = "# not a heading &amp; *krill*";
  const nodes = markPlain(text, spanOf(text, "krill"));
  expect(nodes.map((node) => "value" in node && node.value)).toEqual([
    "# not a heading &amp; *",
    "krill",
    "*",
  ]);
});

test("passages join within a page and a batch, and their spans move with them", () => {
  const passage = (number: number, page: number) => ({ number, page, text: "abc" });
  const batches = [
    [passage(1, 1), passage(2, 1), passage(3, 2)],
    [4, 5, 6, 7].map((n) => passage(n, 2)),
  ];
  const pieces = toPieces(batches, 5);
  expect(pieces.map((piece) => piece.map(({ number }) => number))).toEqual([
    [1, 2],
    [3],
    [4],
    [5],
    [6, 7],
  ]);
  const spans = [2, 3].map((number) => ({ passage: number, start: 1, end: 2 }));
  expect(joinSpans(pieces[0] ?? [], spans)).toEqual([{ passage: 2, start: 4, end: 5 }]);
});
