/** Keeps the offline copy in step with the runtime: what is deleted there is deleted here. */
import type { Command, Input, Output } from "../api/client";
import { toFailure } from "../api/failure";
import type { Conversation, Notice, Thread, Topic } from "../api/generated";
import { send } from "../api/transport/http";
import { keep, keepOnly, recall } from "./copy";

/** The most recently used. */
const CONVERSATIONS = 200;
const AFTER_CHANGE_MS = 500;
const INDEX = "conversations";

/** What the shell needs in order to show a conversation, and the topics that change it. */
const FRAME = {
  "app.status": ["status", "models"],
  "settings.get": ["settings"],
  "projects.list": ["projects"],
  "models.list": ["models", "settings"],
} satisfies Partial<Record<Command, Topic[]>>;
type Frame = keyof typeof FRAME;
const FRAME_COMMANDS = Object.keys(FRAME) as Frame[];

/** `settled` is false while the copy holds an answer that was still being written. */
type Indexed = { conversation: Conversation; settled: boolean };

const ask = <C extends Command>(command: C, input: Input<C>) =>
  send(command, input) as Promise<Output<C>>;

export const isMirrored = (command: string) =>
  command in FRAME || command === "conversations.list" || command === "conversations.get";

/** A mirrored command's answer, if the copy has it. */
export async function recallAnswer(command: string, input: unknown): Promise<unknown> {
  if (command === "conversations.get") return recall((input as Input<typeof command>).id);
  if (command !== "conversations.list") return recall(command);
  const { project, cursor } = input as Input<typeof command>;
  const all = (await recall<Indexed[]>(INDEX))?.map(({ conversation }) => conversation);
  const items = all?.filter((each) => !cursor && (!project || each.project === project));
  return items && { items, next: null };
}

/** Frame commands, `INDEX`, and the ids of conversations. */
const stale = new Set<string>();
let timer: ReturnType<typeof setTimeout> | undefined;

export function mirror(notice: Notice) {
  if (notice.type === "run") return;
  const touches = (topics: Topic[]) => notice.type === "reset" || topics.includes(notice.topic);
  for (const command of FRAME_COMMANDS) if (touches(FRAME[command])) stale.add(command);
  if (touches(["conversations"])) {
    stale.add(INDEX);
    if (notice.type === "changed" && notice.id) stale.add(notice.id);
  }
  schedule();
}

function schedule() {
  if (timer !== undefined || stale.size === 0) return;
  timer = setTimeout(async () => {
    const due = new Set(stale);
    stale.clear();
    // A copy that fails, as on a full device, stays as it was. The next connection tries again.
    await navigator.locks.request(INDEX, () => refresh(due)).catch(() => {});
    timer = undefined;
    schedule();
  }, AFTER_CHANGE_MS);
}

async function refresh(due: Set<string>) {
  const frame = FRAME_COMMANDS.filter((command) => due.has(command));
  await Promise.all([
    ...frame.map(async (command) => keep(command, await ask(command, {}))),
    due.has(INDEX) && refreshHistory(due),
  ]);
}

async function refreshHistory(changed: Set<string>) {
  const { items } = await ask("conversations.list", { limit: CONVERSATIONS });
  const known = new Map((await recall<Indexed[]>(INDEX))?.map((old) => [old.conversation.id, old]));
  await keepOnly([INDEX, ...FRAME_COMMANDS, ...items.map(({ id }) => id)]);
  const index = items.map((conversation) => {
    const old = known.get(conversation.id);
    const same = JSON.stringify(old?.conversation) === JSON.stringify(conversation);
    return {
      conversation,
      settled: same && old?.settled === true && !changed.has(conversation.id),
    };
  });
  // Before the threads too, so that a copy that is cut short still lists what it has.
  await keep(INDEX, index);
  for (const entry of index.filter(({ settled }) => !settled)) {
    const thread = await threadOf(entry.conversation.id);
    if (!thread) continue;
    await keep(entry.conversation.id, thread);
    entry.settled = thread.messages.every(({ state }) => state !== "streaming");
  }
  await keep(INDEX, index);
}

/** Nothing if it was deleted meanwhile. */
function threadOf(id: string): Promise<Thread | undefined> {
  return ask("conversations.get", { id }).catch((error) => {
    if (toFailure(error).code === "not_found") return undefined;
    throw error;
  });
}
