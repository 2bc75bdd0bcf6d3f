import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Channel, Entry, Event } from "../api/generated";
import { fold, NOT_STARTED, phaseOf, type RunView, textOf, toolsOf } from "./fold";

const SEEDED = { seed: 20_270_102, numRuns: 300 };

const entry = (event: Event, seq: number | null = null): Entry => ({ run: "r", seq, at: 0, event });
const piece = (
  step: string,
  offset: number,
  text: string,
  attempt = 1,
  channel: Channel = "answer",
) => entry({ type: "text", step, attempt, channel, offset, text });
const started = (step: string, seq: number, attempt = 1) =>
  entry({ type: "step_started", step, attempt, what: { kind: "model", model: "m" } }, seq);

function foldAll(entries: Entry[]): RunView {
  return entries.reduce((view, next) => {
    const folded = fold(view, next);
    if (!folded) throw new Error("unexpected gap");
    return folded;
  }, NOT_STARTED);
}

const anyText = fc.string({ unit: fc.constantFrom("a", " ", "\n", "早", "🙂"), minLength: 1 });

describe("text", () => {
  test("pieces that overlap or repeat give the text once, and it only ever grows", () => {
    const moves = fc.array(fc.tuple(fc.nat(), fc.nat(6)));
    const property = fc.property(anyText, moves, (text, steps) => {
      let view = NOT_STARTED;
      let known = 0;
      for (const [back, length] of steps) {
        const offset = back % (known + 1);
        const part = text.slice(offset, offset + length);
        view = fold(view, piece("a", offset, part)) ?? NOT_STARTED;
        known = Math.max(known, offset + part.length);
        expect(view.steps[0]?.answer).toBe(text.slice(0, known));
      }
    });
    fc.assert(property, SEEDED);
  });

  test("a piece past the end is a gap", () => {
    const property = fc.property(anyText, fc.integer({ min: 1, max: 9 }), (text, missed) => {
      expect(
        fold(foldAll([piece("a", 0, text)]), piece("a", text.length + missed, "x")),
      ).toBeNull();
    });
    fc.assert(property, SEEDED);
  });

  test("a new attempt replaces a step's text only with its first text", () => {
    const first = [started("a", 1), piece("a", 0, "Hm", 1, "reasoning"), piece("a", 0, "Old")];
    const resumed = [...first, started("a", 2, 2)];
    expect(textOf(foldAll(resumed), "answer")).toBe("Old");

    const view = foldAll([...resumed, piece("a", 0, "N", 2), piece("a", 3, " late", 1)]);
    expect([textOf(view, "reasoning"), textOf(view, "answer")]).toEqual(["", "N"]);
  });

  test("steps are joined by a blank line, skipping those without text", () => {
    const view = foldAll([piece("a", 0, "One"), started("b", 1), piece("c", 0, "Two")]);
    expect(textOf(view, "answer")).toBe("One\n\nTwo");
  });
});

describe("steps", () => {
  const what = { kind: "tool", name: "search_files", arguments: "{}" } as const;
  const log = [
    entry({ type: "state", state: "running", fault: null }, 1),
    started("a", 2),
    entry({ type: "step_started", step: "t", attempt: 1, what }, 3),
    started("b", 4),
    piece("b", 0, "Yes"),
    entry({ type: "state", state: "waiting", fault: null }, 5),
  ];

  test("the phase follows the log", () => {
    expect(log.map((_, index) => phaseOf(foldAll(log.slice(0, index + 1))))).toEqual([
      "preparing",
      "thinking",
      "searching",
      "thinking",
      "writing",
      "waiting",
    ]);
  });

  test("hearing any part of the log again changes nothing", () => {
    const property = fc.property(fc.subarray(log), (again) => {
      const view = foldAll([...log, ...again]);
      expect(view).toEqual(foldAll(log));
      expect(toolsOf(view)).toEqual([what]);
    });
    fc.assert(property, SEEDED);
  });
});
