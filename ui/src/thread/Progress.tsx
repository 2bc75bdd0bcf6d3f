import { useCallStrings } from "../gateway/callStrings";
import { useStrings } from "../i18n";
import { Activity } from "../kit/Activity";
import { FailureNote, Note } from "../kit/Note";
import { phaseOf, type RunView } from "../runs/fold";

/** What an unfinished answer is doing and, if it is held up, by what. */
export function Progress({ run }: { run: RunView }) {
  const t = useStrings();
  const { waiting, part, combining } = useCallStrings();
  // A run that the disk cannot record stays unfinished until there is room.
  if (run.state === "failed" && run.fault?.code === "storage") {
    return <FailureNote failure={run.fault} />;
  }
  const { done = 0, total = 0 } = run.progress ?? {};
  const place = total > 1 && (done < total ? part(done + 1, total) : combining);
  return (
    <>
      {run.state === "waiting" && (
        <Note tone="warning" detail={run.fault?.detail ?? run.fault?.message}>
          {waiting}
        </Note>
      )}
      <p className="phase">
        <Activity />
        {place || t.answer.phases[phaseOf(run)]}
      </p>
    </>
  );
}
