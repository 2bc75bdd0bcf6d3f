import fc from "fast-check";
import { expect, test } from "vitest";
import { appended, textOf } from "./text";

const url = "https://a.example/1";

test("what an app repeats is said once", () => {
  expect(textOf({ title: "Krill", text: `Look at ${url}`, url })).toBe(`Krill\nLook at ${url}`);
  expect(textOf({ title: "Krill", text: "Krill", url })).toBe(`Krill\n${url}`);
  expect(textOf({ text: `${url}2`, url })).toBe(`${url}2\n${url}`);
  expect(textOf({ title: " " })).toBe("");
});

test("a share is added even if the draft's sentences hold its words", () => {
  expect(appended("Is krill oil safe?", "krill oil")).toBe("Is krill oil safe?\n\nkrill oil");
});

test("no word of a share or of the draft is lost, and a second offer adds nothing", () => {
  const words = fc.string({ unit: fc.constantFrom("a", "b", "鲸", " ", "\n"), maxLength: 8 });
  const split = (text: string) => text.split(/\s+/).filter(Boolean);
  fc.assert(
    fc.property(words, words, words, words, (draft, title, text, url) => {
      const shared = textOf({ title, text, url });
      const result = appended(draft, shared);
      expect(split(result)).toEqual(expect.arrayContaining([title, text, url].flatMap(split)));
      expect(result.startsWith(draft.trim() ? draft : "")).toBe(true);
      expect(appended(result, shared)).toBe(result);
    }),
    { seed: 1 },
  );
});
