import { expect, test } from "vitest";
import { en } from "../i18n/en";
import { groupByDate } from "./groups";

test("chats are grouped by calendar day, then by month", () => {
  const at = (month: number, day: number, hour: number) =>
    new Date(2026, month, day, hour).getTime();
  const times = [
    at(5, 20, 9),
    at(5, 20, 0),
    at(5, 19, 23),
    at(5, 13, 1),
    at(5, 12, 1),
    at(1, 3, 1),
  ];
  const chats = times.map((updated_at) => ({ updated_at }));
  expect(groupByDate(chats, at(5, 20, 1), en).map(([name, items]) => [name, items.length])).toEqual(
    [
      ["Today", 2],
      ["Yesterday", 1],
      ["Previous 7 days", 1],
      ["Previous 30 days", 1],
      ["February 2026", 1],
    ],
  );
});
