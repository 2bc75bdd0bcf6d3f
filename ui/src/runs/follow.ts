import type { Entry, Notice } from "../api/generated";
import { fold, NOT_STARTED, type RunView } from "./fold";

export type RunSource = {
  fetch(): Promise<Entry[]>;
  listen(listener: (notice: Notice) => void): () => void;
  onFailure(error: unknown): void;
};

const REFETCH_MS = { gap: 200, failure: 3000 };

/** Merges a run's log with its live notices into one view. Returns the way to stop. */
export function followRun(run: string, source: RunSource, show: (view: RunView) => void) {
  let view = NOT_STARTED;
  /** Notices that came while the log was being fetched; null once in step. */
  let buffer: Entry[] | null = null;
  /** Tells the newest fetch from those that a reset or the end has overtaken. */
  let generation = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function apply(start: RunView, entries: Entry[]) {
    const next = entries.reduce<RunView | null>((sum, entry) => sum && fold(sum, entry), start);
    if (!next) return refetchAfter(REFETCH_MS.gap);
    view = next;
    show(view);
  }

  function refetchAfter(milliseconds: number) {
    buffer = [];
    timer = setTimeout(refetch, milliseconds);
  }

  async function refetch() {
    clearTimeout(timer);
    const mine = ++generation;
    const arrived: Entry[] = [];
    buffer = arrived;
    try {
      const entries = await source.fetch();
      if (mine !== generation) return;
      buffer = null;
      apply(NOT_STARTED, entries.concat(arrived));
    } catch (error) {
      if (mine !== generation) return;
      source.onFailure(error);
      refetchAfter(REFETCH_MS.failure);
    }
  }

  const unlisten = source.listen((notice) => {
    if (notice.type === "reset") void refetch();
    if (notice.type !== "run" || notice.entry.run !== run) return;
    if (buffer) buffer.push(notice.entry);
    else apply(view, [notice.entry]);
  });
  void refetch();

  return () => {
    generation++;
    clearTimeout(timer);
    unlisten();
  };
}
