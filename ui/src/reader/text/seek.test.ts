import fc from "fast-check";
import { expect, test } from "vitest";
import { findHeading, findPage, findWords } from "./seek";

const text = [
  { number: 1, page: 1, text: "# Notes\n\nKrill (small)\nswarm." },
  { number: 2, page: 3, text: "See Notes.\n\n## Notes\n\nkrill" },
  { number: 3, page: 3, text: "## Notes\n" },
];

test("a query is plain words, in any case and across a line's end", async () => {
  expect(await findWords(text, "KRILL")).toMatchObject([
    { spans: [{ passage: 1, start: 9 }] },
    { spans: [{ passage: 2, start: 22 }] },
  ]);
  expect(await findWords(text, "(small) swarm.")).toEqual([
    { page: 1, spans: [{ passage: 1, start: 15, end: 29 }] },
  ]);
  expect(await findWords(text, "k.ill")).toEqual([]);
});

test("the same words are found wherever the passages are cut", async () => {
  const letters = fc.string({ unit: fc.constantFrom("a", "b", "鲸", " ", "\n"), maxLength: 6 });
  const places = async (pieces: string[], query: string) => {
    const passages = pieces.map((text, number) => ({ number, page: null, text }));
    const before = (passage = 0) => pieces.slice(0, passage).join("").length;
    return (await findWords(passages, query)).map(({ spans }) => ({
      start: before(spans[0]?.passage) + (spans[0]?.start ?? 0),
      words: spans.map(({ passage, start, end }) => pieces[passage]?.slice(start, end)).join(""),
    }));
  };
  const query = letters.filter((words) => words.trim() !== "");
  const property = fc.asyncProperty(fc.array(letters), query, async (pieces, words) => {
    expect(await places(pieces, words)).toEqual(await places([pieces.join("")], words));
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a page with no text leads to the next that has some", async () => {
  const found = await Promise.all([1, 2, 9].map((page) => findPage(text, page)));
  expect(found.map(({ passage }) => passage)).toEqual([1, 2, 3]);
});

test("headings of one name are told apart, and a bookmark falls back on its page", async () => {
  const outline = [1, 3, 3].map((page) => ({ title: "Notes", level: 1, page }));
  outline.push({ title: "Elsewhere", level: 1, page: 3 });
  expect(await Promise.all(outline.map((_, index) => findHeading(text, outline, index)))).toEqual([
    { passage: 1, start: 2, end: 7 },
    { passage: 2, start: 15, end: 20 },
    { passage: 3, start: 3, end: 8 },
    { passage: 2, start: 0, end: 0 },
  ]);
});
