import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Draft } from "../api/generated";
import { DraftKeeper, EMPTY } from "./DraftKeeper";

const wait = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));
const typed = (text: string): Draft => ({ text, attachments: [] });

/** A runtime whose saves are slow and whose sends are quick: the order that could revive a draft. */
function setUp(stored = EMPTY) {
  const writes = [stored];
  const onFailure = vi.fn();
  const keeper = new DraftKeeper({
    load: () => wait(50).then(() => stored),
    save: (draft) => wait(300).then(() => writes.push(draft)),
    onFailure,
  });
  const deliver = () => wait(10).then(() => writes.push(EMPTY));
  return { keeper, writes, deliver, onFailure };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a burst of typing is saved once", async () => {
  const { keeper, writes } = setUp();
  for (const text of ["a", "ab", "abc"]) keeper.edit({ text });
  await vi.runAllTimersAsync();
  expect(writes).toEqual([EMPTY, typed("abc")]);
});

test.each([0, 395, 400, 500, 699, 800])(
  "a draft sent after %i ms never comes back",
  async (delay) => {
    const { keeper, writes, deliver } = setUp();
    keeper.edit({ text: "Hello", attachments: ["d"] });
    await vi.advanceTimersByTimeAsync(delay);
    const sent = keeper.send(deliver);
    void keeper.flush();
    await vi.runAllTimersAsync();
    for (const write of writes.slice((await sent) - 1)) expect(write).toEqual(EMPTY);
    expect(keeper.draft.get()).toEqual(EMPTY);
  },
);

test("a failed send keeps the draft, and it is still saved", async () => {
  const { keeper, writes } = setUp();
  keeper.edit({ text: "Hello" });
  await expect(keeper.send(() => Promise.reject("refused"))).rejects.toBe("refused");
  await vi.runAllTimersAsync();
  expect([keeper.draft.get(), writes.at(-1)]).toEqual([typed("Hello"), typed("Hello")]);
});

test("what is typed during a send follows into the new conversation", async () => {
  const { keeper, deliver } = setUp();
  const next = setUp();
  keeper.edit({ text: "One" });
  void keeper.send(deliver).then(() => keeper.moveTo(next.keeper));
  keeper.edit({ text: "OneTwo" });
  await vi.runAllTimersAsync();
  expect([keeper.draft.get(), next.writes.at(-1)]).toEqual([EMPTY, typed("Two")]);
});

test("typing before the stored draft arrives loses neither", async () => {
  const { keeper, writes } = setUp({ text: "Stored", attachments: ["d"] });
  void keeper.load();
  keeper.edit({ text: "Typed" });
  await vi.runAllTimersAsync();
  expect(writes.at(-1)).toEqual({ text: "Stored\nTyped", attachments: ["d"] });
});
