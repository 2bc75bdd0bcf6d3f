import { useEffect, useState } from "react";
import { call } from "../api/client";
import { toFailure } from "../api/failure";
import { onNotice } from "../api/notices";
import { report } from "../kit/toasts";
import { NOT_STARTED, type RunView } from "./fold";
import { followRun } from "./follow";

/** The live view of a run, changing at most once a frame. */
export function useRun(run: string | null): RunView {
  const [view, setView] = useState(NOT_STARTED);
  useEffect(() => {
    if (!run) return;
    let frame = 0;
    const source = {
      fetch: async () => (await call("runs.events", { id: run })).entries,
      listen: onNotice,
      // A run that is gone went with its conversation, and the page says so.
      onFailure: (error: unknown) => toFailure(error).code !== "not_found" && report(error),
    };
    const stop = followRun(run, source, (next) => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => setView(next));
    });
    return () => {
      stop();
      cancelAnimationFrame(frame);
    };
  }, [run]);
  return view;
}
