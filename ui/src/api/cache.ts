import { createStore } from "../lib/store";
import { type Failure, toFailure } from "./failure";
import type { Topic } from "./generated";
import { listening, onNotice } from "./notices";

/** After a failed refresh both are set: what was last known, and why it may be old. */
export type Result<T> = { data?: T; failure?: Failure };

/** The changes that make a read stale: any of these topics, for this id if it has one. */
export type Scope = { topics: readonly Topic[]; id?: string };

/** Going back to a page within this time shows it at once, while it is fetched again. */
const KEEP_MS = 60_000;

const resources = new Map<string, Resource<unknown>>();

class Resource<T> {
  private readonly result = createStore<Result<T>>({});
  private watchers = 0;
  private loading = false;
  private stale = false;
  private eviction?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly key: string,
    readonly scope: Scope,
    private readonly load: () => Promise<T>,
  ) {}

  get = this.result.get;

  subscribe = (listener: () => void) => {
    clearTimeout(this.eviction);
    const unsubscribe = this.result.subscribe(listener);
    if (++this.watchers === 1) void this.refresh();
    return () => {
      unsubscribe();
      if (--this.watchers > 0) return;
      this.eviction = setTimeout(() => resources.delete(this.key), KEEP_MS);
    };
  };

  /** One fetch at a time, so that replies cannot cross and a burst of changes costs two. */
  async refresh() {
    this.stale = true;
    if (this.loading) return;
    this.loading = true;
    await listening;
    while (this.stale && this.watchers > 0) {
      this.stale = false;
      try {
        this.result.set({ data: await this.load() });
      } catch (error) {
        const failure = toFailure(error);
        const data = failure.code === "not_found" ? undefined : this.get().data;
        this.result.set({ data, failure });
      }
    }
    this.loading = false;
  }
}

/** The one shared, self-refreshing copy of whatever `key` names. */
export function resource<T>(key: string, scope: Scope, load: () => Promise<T>): Resource<T> {
  if (!resources.has(key)) resources.set(key, new Resource<unknown>(key, scope, load));
  return resources.get(key) as Resource<T>;
}

/** Fetches again whatever is on screen and depends on `topic`; with no topic, everything. */
export function invalidate(topic?: Topic, id?: string | null) {
  for (const entry of resources.values()) {
    const { scope } = entry;
    if (topic && !scope.topics.includes(topic)) continue;
    if (!id || !scope.id || scope.id === id) void entry.refresh();
  }
}

onNotice((notice) => {
  if (notice.type === "reset") invalidate();
  if (notice.type === "changed") invalidate(notice.topic, notice.id);
});
