import { toFailure } from "../api/failure";
import type { Draft, GetDraft } from "../api/generated";
import { EMPTY, join } from "../chat/DraftKeeper";
import { turns } from "../lib/turns";

export type Remote = {
  get(place: GetDraft): Promise<Draft>;
  save(place: GetDraft, draft: Draft): Promise<unknown>;
};

type Entry = {
  place: GetDraft;
  draft: Draft;
  /** Set until the runtime has the draft: what it held before. */
  base?: Draft;
};

const PREFIX = "draft ";
const keyOf = ({ conversation, project }: GetDraft) => PREFIX + (conversation ?? `new ${project}`);
const isEmpty = ({ text, attachments }: Draft) => !text && attachments.length === 0;

/**
 * Drafts on their way to the runtime. Each is written here first, at once, so it outlives a page that
 * is closed offline. If another device changed it meanwhile, both texts are kept.
 */
export class LocalDrafts {
  /** Saves of one page go in order. */
  private readonly inTurn = turns();

  constructor(
    private readonly storage: Storage,
    private readonly remote: Remote,
    /** The composer must learn of another device's text, or its next save would erase it. */
    private readonly onJoined: (place: GetDraft, added: Draft) => void,
  ) {}

  /** The last one seen, for when the runtime cannot be asked. */
  recall(place: GetDraft): Draft {
    return this.read(keyOf(place))?.draft ?? EMPTY;
  }

  get(place: GetDraft): Promise<Draft> {
    return this.inTurn(async () => {
      await this.deliver(keyOf(place));
      const draft = await this.remote.get(place);
      if (!this.read(keyOf(place))?.base) this.write({ place, draft });
      return draft;
    });
  }

  save(place: GetDraft, draft: Draft): Promise<void> {
    const old = this.read(keyOf(place));
    this.write({ place, draft, base: old?.base ?? old?.draft ?? EMPTY });
    return this.inTurn(() => this.deliver(keyOf(place), old?.base !== undefined));
  }

  /** Delivers what waits, and drops the copies of drafts that were sent or deleted elsewhere. */
  catchUp(): Promise<unknown> {
    const places = keysIn(this.storage).flatMap((key) => this.read(key)?.place ?? []);
    const refresh = (place: GetDraft) =>
      this.get(place).catch((error) => {
        if (toFailure(error).code === "not_found") this.write({ place, draft: EMPTY });
      });
    return Promise.all(places.map(refresh));
  }

  /** Only a draft that is `late` can have been overtaken, so the others take one request. */
  private async deliver(key: string, late = true) {
    const entry = this.read(key);
    if (!entry?.base) return;
    const { place, draft, base } = entry;
    const added = late ? addedBy(await this.remote.get(place), base, draft) : EMPTY;
    const merged = join(added, draft);
    await this.remote.save(place, merged);
    const now = this.read(key)?.draft;
    if (JSON.stringify(now) === JSON.stringify(draft)) this.write({ place, draft: merged });
    else if (now) this.write({ place, draft: join(added, now), base: merged });
    if (!isEmpty(added)) this.onJoined(place, added);
  }

  private read(key: string): Entry | null {
    return JSON.parse(this.storage.getItem(key) ?? "null");
  }

  private write(entry: Entry) {
    if (!entry.base && isEmpty(entry.draft)) this.storage.removeItem(keyOf(entry.place));
    else this.storage.setItem(keyOf(entry.place), JSON.stringify(entry));
  }
}

export function forgetDrafts(storage: Storage) {
  for (const key of keysIn(storage)) storage.removeItem(key);
}

function keysIn(storage: Storage): string[] {
  const all = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  return all.filter((key) => key.startsWith(PREFIX));
}

/** What `theirs` has gained since `base`, and `ours` lacks. */
function addedBy(theirs: Draft, base: Draft, ours: Draft): Draft {
  const text = theirs.text === base.text || ours.text.includes(theirs.text) ? "" : theirs.text;
  const known = [...base.attachments, ...ours.attachments];
  return { text, attachments: theirs.attachments.filter((id) => !known.includes(id)) };
}
