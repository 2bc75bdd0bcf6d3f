import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../markdown/parse";
import { hideFootnotes } from "./markers";

const SEEDED = { seed: 20_270_102, numRuns: 150 };

const marker = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 120 }));
const claim = fc.record({
  words: fc.constantFrom(
    "Krill swarm.",
    "**Blue** whales",
    "鲸须是角蛋白。",
    "It costs $4",
    "Run `ls`",
  ),
  marker: marker.map(([file, passage]) => `F${file}-${passage}`),
  after: fc.constantFrom(" ", "\n", "\n\n", "\n- ", ""),
  quote: fc.constantFrom(
    '"SECRET"',
    '"SECRET two words"',
    "“SECRET 引文”",
    '\n"SECRET"',
    '"SECRET\nSECRET"',
  ),
});
const answer = fc.array(claim, { minLength: 1, maxLength: 4 }).map((claims) => ({
  markers: claims.map((c) => c.marker),
  text: [
    claims.map((c) => `${c.words}[^${c.marker}]${c.after}`).join(""),
    claims.map((c) => `[^${c.marker}]: ${c.quote}`).join("\n"),
  ].join("\n\n"),
}));

const markersIn = (text: string) => parse(text).blocks.flatMap((block) => block.markers);

test("a finished answer keeps each marker and no footnote", () => {
  const property = fc.property(answer, ({ text, markers }) => {
    const visible = hideFootnotes(text, false);
    expect(visible).not.toContain("SECRET");
    expect(markersIn(visible)).toEqual(markers);
  });
  fc.assert(property, SEEDED);
});

test("wherever the stream has got to, no footnote or half marker shows", () => {
  const property = fc.property(answer, ({ text }) => {
    const final = hideFootnotes(text, false);
    for (let end = 0; end <= text.length; end++) {
      const visible = hideFootnotes(text.slice(0, end), true);
      expect(final.slice(0, visible.length)).toBe(visible);
      expect(visible.replace(/\[\^F\d+-\d+\]/g, "")).not.toContain("[");
    }
  });
  fc.assert(property, SEEDED);
});

test("code is left alone at every point of the stream", () => {
  const fences = fc.constantFrom("```", "~~~", "````", "  ```");
  const property = fc.property(answer, fences, ({ text }, fence) => {
    const code = `${fence}md\n${text}\n${fence}`;
    for (let end = fence.length + 3; end <= code.length; end++) {
      expect(hideFootnotes(code.slice(0, end), true)).toBe(code.slice(0, end).trimEnd());
    }
    expect(markersIn(code)).toEqual([]);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ["an open code span", "Match `[^a", true, "Match `[^a"],
  [
    "a finished text that ends in a bracket",
    "An array opens with [",
    false,
    "An array opens with [",
  ],
  [
    "text after the footnotes",
    'A[^F1-1]\n[^F1-1]: "q"\nAsk me more.',
    false,
    "A[^F1-1]\nAsk me more.",
  ],
  ["the rule above the footnotes", 'A[^F1-1]\n\n---\n\n[^F1-1]: "q"', false, "A[^F1-1]"],
  ["a full-width colon", "甲[^F1-1]\n\n[^F1-1]：“引文”", false, "甲[^F1-1]"],
  ["a footnote that is no citation", "A[^1]\n\n[^1]: Aside", false, "A[^1]\n\n\\[^1]: Aside"],
])("%s", (_, text, unfinished, visible) => {
  expect(hideFootnotes(text, unfinished)).toBe(visible);
});
