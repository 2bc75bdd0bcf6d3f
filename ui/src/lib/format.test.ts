import { expect, test } from "vitest";
import { formatBytes, formatRanges } from "./format";

test("sizes take the largest unit that fits", () => {
  const sizes = [0, 1023, 1536, 200 * 1024 ** 2, 5000 * 1024 ** 3];
  expect(sizes.map(formatBytes)).toEqual(["0 B", "1023 B", "1.5 KB", "200 MB", "5000 GB"]);
});

test("neighbouring pages are named as a range", () => {
  expect(formatRanges([1, 2, 3, 7, 9, 10])).toBe("1–3, 7, 9–10");
});
