import { useStrings } from "../i18n";

/** Baleen plates swaying: the sign that something is under way. Text beside it says what. */
export function Activity() {
  return (
    <span className="activity" aria-hidden="true">
      <i />
      <i />
      <i />
      <i />
    </span>
  );
}

/** Shows only after a moment, so that a quick load does not blink. */
export function Skeleton() {
  return (
    <div className="skeleton" role="status" aria-label={useStrings().common.loading}>
      <i />
      <i />
      <i />
    </div>
  );
}
