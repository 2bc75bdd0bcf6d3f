import type { Draft } from "../api/generated";
import { createStore } from "../lib/store";
import { turns } from "../lib/turns";

export type DraftStorage = {
  load(): Promise<Draft>;
  save(draft: Draft): Promise<unknown>;
  onFailure(error: unknown): void;
};

export const EMPTY: Draft = { text: "", attachments: [] };
const SAVE_AFTER_MS = 400;

/**
 * One composer's draft. Loads, saves and sends go through one queue, and a save reads the draft
 * only when its turn comes, so it cannot land after a send and bring the sent text back.
 */
export class DraftKeeper {
  readonly draft = createStore(EMPTY);
  readonly sending = createStore(false);
  private readonly enqueue = turns();
  private timer?: ReturnType<typeof setTimeout>;
  private unsaved = false;
  private loaded = false;

  constructor(private readonly storage: DraftStorage) {}

  load() {
    return this.enqueue(async () => {
      const stored = await this.storage.load();
      if (!this.unsaved) this.draft.set(stored);
      // The composer takes keys before the stored draft arrives; neither may be lost.
      else if (!this.loaded) this.draft.set(join(stored, this.draft.get()));
      this.loaded = true;
    }).catch(this.storage.onFailure);
  }

  edit(change: Partial<Draft>) {
    this.draft.set({ ...this.draft.get(), ...change });
    this.unsaved = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), SAVE_AFTER_MS);
  }

  /** What the storage has joined to the draft. A load brings it too, but not over unsaved typing. */
  takeIn(added: Draft) {
    if (this.loaded && this.unsaved) this.edit(join(added, this.draft.get()));
  }

  /** Says whether the storage took the draft. */
  flush() {
    clearTimeout(this.timer);
    return this.enqueue(async () => {
      if (!this.unsaved) return;
      const draft = this.draft.get();
      await this.storage.save(draft);
      this.unsaved = this.draft.get() !== draft;
    }).then(
      () => true,
      (error) => {
        this.storage.onFailure(error);
        return false;
      },
    );
  }

  /** If `deliver` fails the draft stays whole. If not, only what was added meanwhile stays. */
  async send<T>(deliver: (draft: Draft) => Promise<T>): Promise<T> {
    const sent = this.draft.get();
    this.sending.set(true);
    try {
      return await this.enqueue(async () => {
        const result = await deliver(sent);
        const { text, attachments } = this.draft.get();
        this.edit({
          text: text.replace(sent.text, ""),
          attachments: attachments.filter((id) => !sent.attachments.includes(id)),
        });
        return result;
      });
    } finally {
      this.sending.set(false);
    }
  }

  /** Hands what is left to another draft, as when a new chat becomes a conversation. */
  moveTo(other: DraftKeeper) {
    const left = this.draft.get();
    if (!left.text && left.attachments.length === 0) return;
    other.edit(join(other.draft.get(), left));
    this.edit(EMPTY);
  }
}

export function join(first: Draft, second: Draft): Draft {
  return {
    text: [first.text, second.text].filter(Boolean).join("\n"),
    attachments: [...new Set([...first.attachments, ...second.attachments])],
  };
}
