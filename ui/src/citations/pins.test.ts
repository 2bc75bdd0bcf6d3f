import fc from "fast-check";
import { expect, test } from "vitest";
import type { Citation } from "../api/generated";
import { resolvePins } from "./pins";

const cite = (marker: string, rest: Partial<Citation> = {}): Citation => ({
  marker,
  name: "a.pdf",
  quote: "",
  verified: true,
  document: "d",
  passage: 1,
  page: 1,
  highlights: [],
  ...rest,
});

test("the n-th use of a marker takes its n-th citation, and then the last", () => {
  const citations = [cite("F1-1", { quote: "one" }), cite("F1-2"), cite("F1-1", { quote: "two" })];
  const { pins } = resolvePins(["F1-1", "F1-1", "F1-1"], citations);
  expect(pins.map((pin) => pin.citation?.quote)).toEqual(["one", "two", "two"]);
});

test("a pin's state is its citation's", () => {
  const citations = [
    cite("F1-1"),
    cite("F1-2", { verified: false }),
    cite("F9-1", { document: null }),
  ];
  const { pins } = resolvePins(["F1-1", "F1-2", "F9-1", "F1-3"], citations);
  expect(pins.map((pin) => pin.state)).toEqual([
    "verified",
    "unverified",
    "sourceless",
    "sourceless",
  ]);
});

const markers = fc.array(fc.constantFrom("F1-1", "F1-2", "F2-7", "W3"));
const SEEDED = { seed: 20_270_102, numRuns: 300 };

test("with one quote a marker, a number shown while streaming never changes", () => {
  const property = fc.property(markers, markers, fc.nat(12), (used, cited, streamed) => {
    const citations = [...new Set(cited)].map((marker) => cite(marker));
    const final = resolvePins(used, citations).pins.slice(0, streamed);
    expect(resolvePins(used.slice(0, streamed), null).pins).toEqual(
      final.map(({ number }) => ({ number, state: "pending", citation: null })),
    );
  });
  fc.assert(property, SEEDED);
});

test("every citation is listed under a number of its own, which its pins show", () => {
  const property = fc.property(markers, markers, (used, cited) => {
    const citations = cited.map((marker, index) => cite(marker, { quote: `${index}` }));
    const { pins, sources } = resolvePins(used, citations);
    expect(new Set(sources.map((source) => source.number)).size).toBe(citations.length);
    for (const pin of pins) if (pin.citation) expect(sources).toContainEqual(pin);
  });
  fc.assert(property, SEEDED);
});
