import type { Conversation } from "../api/generated";
import type { Strings } from "../i18n";

const DAY_MS = 86_400_000;
const midnight = (time: number) => new Date(time).setHours(0, 0, 0, 0);

function periodOf(time: number, now: number, t: Strings): string {
  // Rounded, because a day on which the clocks change is not 24 hours long.
  const days = Math.round((midnight(now) - midnight(time)) / DAY_MS);
  if (days <= 0) return t.history.today;
  if (days === 1) return t.history.yesterday;
  if (days <= 7) return t.history.week;
  if (days <= 30) return t.history.month;
  return new Date(time).toLocaleDateString(t.locale, { year: "numeric", month: "long" });
}

export function groupByDate<T extends Pick<Conversation, "updated_at">>(
  items: readonly T[],
  now: number,
  t: Strings,
): Array<[string, T[]]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const period = periodOf(item.updated_at, now, t);
    groups.set(period, [...(groups.get(period) ?? []), item]);
  }
  return [...groups];
}
