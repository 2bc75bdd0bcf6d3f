import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Entry, Notice } from "../api/generated";
import { textOf } from "./fold";
import { followRun } from "./follow";

const piece = (offset: number, text: string, run = "r"): Entry => ({
  run,
  seq: null,
  at: 0,
  event: { type: "text", step: "a", attempt: 1, channel: "answer", offset, text },
});

function follow() {
  const fetches: Array<(entries: Entry[] | Promise<never>) => void> = [];
  const shown: string[] = [];
  const onFailure = vi.fn();
  let notify: (notice: Notice) => void = () => {};
  const source = {
    fetch: () => new Promise<Entry[]>((resolve) => fetches.push(resolve)),
    listen(listener: typeof notify) {
      notify = listener;
      return () => {};
    },
    onFailure,
  };
  const stop = followRun("r", source, (view) => shown.push(textOf(view, "answer")));
  return {
    shown,
    onFailure,
    stop,
    live: (entry: Entry) => notify({ type: "run", entry }),
    reset: () => notify({ type: "reset" }),
    async answer(index: number, entries: Entry[] | Promise<never>) {
      fetches[index]?.(entries);
      await vi.runAllTimersAsync();
    },
  };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("notices that come during the fetch are placed after it", async () => {
  const run = follow();
  run.live(piece(2, "llo w"));
  run.live(piece(0, "another run's words", "other"));
  await run.answer(0, [piece(0, "Hell")]);
  run.live(piece(7, "orld"));
  expect(run.shown).toEqual(["Hello w", "Hello world"]);
});

test("a gap is fetched again, and the text stays meanwhile", async () => {
  const run = follow();
  await run.answer(0, [piece(0, "He")]);
  run.live(piece(4, "o"));
  await vi.runAllTimersAsync();
  await run.answer(1, [piece(0, "Hello")]);
  expect(run.shown).toEqual(["He", "Hello"]);
});

test("a reset overtakes a fetch that is under way", async () => {
  const run = follow();
  run.reset();
  await run.answer(1, [piece(0, "Hello")]);
  await run.answer(0, [piece(0, "He")]);
  expect(run.shown).toEqual(["Hello"]);
});

test("a failed fetch is reported and tried again", async () => {
  const run = follow();
  await run.answer(0, Promise.reject("down"));
  await run.answer(1, [piece(0, "Hello")]);
  expect(run.onFailure).toHaveBeenCalledExactlyOnceWith("down");
  expect(run.shown).toEqual(["Hello"]);
});

test("nothing is shown after stopping", async () => {
  const run = follow();
  run.stop();
  await run.answer(0, [piece(0, "Hello")]);
  expect(run.shown).toEqual([]);
});
