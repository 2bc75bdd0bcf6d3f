import { useState } from "react";
import { createStore, useStore } from "../lib/store";
import { type Result, resource } from "./cache";
import { type Command, call, type Input, type Output } from "./client";
import type { Topic } from "./generated";

/** The commands that can be watched, each with the topics that change its answer. */
const TOPICS = {
  "app.status": ["status", "settings", "models"],
  "settings.get": ["settings"],
  "providers.list": ["models"],
  "providers.presets": ["models"],
  "models.list": ["models", "settings"],
  "projects.list": ["projects"],
  "documents.list": ["documents"],
  "documents.get": ["documents"],
  "documents.search": ["documents"],
  "folders.list": ["documents"],
  "embedding.status": ["embedding", "documents", "settings"],
  "conversations.list": ["conversations"],
  "conversations.get": ["conversations"],
  "conversations.search": ["conversations"],
  "keys.list": ["keys"],
  "devices.list": ["devices"],
  "caps.list": ["usage", "settings", "keys", "projects"],
  "prices.list": ["usage", "settings"],
  "usage.report": ["usage"],
  "traces.list": ["traces"],
  "traces.get": ["traces"],
  "dead_letters.list": ["traces"],
} satisfies Partial<Record<Command, Topic[]>>;

type Read = keyof typeof TOPICS;

const idle = createStore<Result<never>>({});

/** A command's answer, kept current by the runtime's notices. A null input asks nothing. */
export function useQuery<C extends Read>(command: C, input: Input<C> | null): Result<Output<C>> {
  const id = input && "id" in input ? String(input.id) : undefined;
  return useStore<Result<Output<C>>>(
    input
      ? resource(command + JSON.stringify(input), { topics: TOPICS[command], id }, () =>
          call(command, input),
        )
      : idle,
  );
}

/** Keeps the previous answer on screen while the one for a new input is on its way. */
export function useLatest<T>(result: Result<T>): Result<T> {
  const [latest, setLatest] = useState(result);
  if (!result.data && !result.failure) return latest;
  if (result !== latest) setLatest(result);
  return result;
}

type Paged = "conversations.list" | "documents.list" | "traces.list" | "dead_letters.list";

const PAGE_SIZE = 50;

/** A list that grows by pages. A change fetches every shown page again, so none is out of step. */
export function usePages<C extends Paged>(command: C, filter: Input<C>) {
  const [count, setCount] = useState(1);
  const load = async () => {
    const items: Array<Output<C>["items"][number]> = [];
    let cursor: string | undefined;
    for (let page = 0; page < count; page++) {
      const reply = await call(command, { limit: PAGE_SIZE, ...filter, cursor });
      items.push(...reply.items);
      cursor = reply.next ?? undefined;
      if (!cursor) break;
    }
    return { items, hasMore: cursor !== undefined };
  };
  const key = `${command} ${JSON.stringify(filter)} ${count}`;
  const pages = resource(key, { topics: TOPICS[command] }, load);
  const { data, failure } = useLatest(useStore(pages));
  const more = data?.hasMore ? () => setCount(count + 1) : null;
  return { items: data?.items, failure, more };
}
