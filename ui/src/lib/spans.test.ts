import fc from "fast-check";
import { expect, test } from "vitest";
import { excerpt, segments } from "./spans";

test("segments give back the text, marked exactly where a span covers it", () => {
  const spans = fc.array(fc.record({ start: fc.nat(14), end: fc.nat(14) }));
  const property = fc.property(fc.string(), spans, (text, covered) => {
    const parts = segments(text, covered);
    expect(parts.map((part) => part.text).join("")).toBe(text);
    expect(parts.flatMap((part) => Array.from(part.text, () => part.marked))).toEqual(
      Array.from(text, (_, at) => covered.some(({ start, end }) => start <= at && at < end)),
    );
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 300 });
});

test.each([
  ["a long way in comes krill", "krill", "…comes krill"],
  ["🙂🙂🙂🙂🙂🙂发票", "发票", "…🙂🙂🙂发票"],
  ["a krill", "krill", "a krill"],
])("an excerpt of %s starts near its match, on a whole word or character", (text, word, short) => {
  const result = excerpt(text, [{ start: text.indexOf(word), end: text.length }], 7);
  expect(result.text).toBe(short);
  expect(result.spans.map(({ start, end }) => result.text.slice(start, end))).toEqual([word]);
});
