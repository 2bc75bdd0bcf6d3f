import { expect, test } from "vitest";
import { mendTail } from "./tail";

test.each([
  ["About **four", "About **four**"],
  ["About **four*", "About **four**"],
  ["About **", "About "],
  ["**One** and **", "**One** and "],
  ["**提示：", "**提示：**"],
  ["Run `cargo x", "Run `cargo x`"],
  ["Run `", "Run "],
  ["**Run `a ** b", "**Run `a ** b`**"],
  ["See [the `log`](https://exa", "See the `log`"],
  ["See ![a whale](https://exa", "See "],
  ["Totals:\n| a | b", "Totals:"],
  ["Totals:\n| a | b |\n|--|-", "Totals:"],
])("%j is shown as %j", (text, shown) => expect(mendTail(text)).toBe(shown));

test.each([
  "About **four**",
  "About *four*",
  "About ***four***",
  "2 ** 3",
  "Use `**kwargs` and `a[0](`",
  "A fact.[^F1-2](sic",
  "```py\nf(**kwargs",
  "```py\n| a\n```",
  "| a |\n|-|\n| 1",
])("%j is left alone", (text) => expect(mendTail(text)).toBe(text));
