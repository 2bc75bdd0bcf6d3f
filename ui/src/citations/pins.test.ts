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

test("a number shown while streaming never changes, and every citation is listed", () => {
  const markers = fc.array(fc.constantFrom("F1-1", "F1-2", "F2-7", "W3"));
  const property = fc.property(markers, markers, fc.nat(12), (used, cited, streamed) => {
    const citations = cited.map((marker) => cite(marker));
    const early = resolvePins(used.slice(0, streamed), null).pins;
    const { pins, sources } = resolvePins(used, citations);
    expect(early).toEqual(
      pins.slice(0, streamed).map(({ number }) => ({ number, state: "pending", citation: null })),
    );
    expect(sources.map((source) => source.citation?.marker).sort()).toEqual(cited.toSorted());
    for (const pin of pins) if (pin.citation) expect(sources).toContainEqual(pin);
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 300 });
});
