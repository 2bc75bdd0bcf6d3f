import fc from "fast-check";
import { expect, test } from "vitest";
import { failure } from "../api/failure";
import type { Draft } from "../api/generated";
import { DraftKeeper } from "../chat/DraftKeeper";
import { forgetDrafts, LocalDrafts } from "./LocalDrafts";

function setUp() {
  const items = new Map<string, string>();
  const storage = {
    get length() {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => void items.set(key, value),
    removeItem: (key: string) => void items.delete(key),
    clear: () => items.clear(),
  };
  const world = { online: true, draft: { text: "", attachments: [] } as Draft };
  const reach = async <T>(work: () => T) => (world.online ? work() : Promise.reject("offline"));
  const open = (onJoined = (_: unknown, _added: Draft) => {}) =>
    new LocalDrafts(
      storage,
      {
        get: () => reach(() => world.draft),
        save: (_, draft) => reach(() => Object.assign(world, { draft })),
      },
      onJoined,
    );
  return { storage, world, open };
}

const typed = (draft: Draft, word: string) => ({ ...draft, text: `${draft.text} ${word}` });

test("no word typed offline, or elsewhere meanwhile, is lost", async () => {
  const steps = fc.array(fc.constantFrom("phone", "desk", "reopen"), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(steps, steps, async (first, second) => {
      const { world, open } = setUp();
      const words: string[] = [];
      let drafts = open();
      for (const spell of [first, second]) {
        world.online = false;
        for (const step of spell) {
          const word = `<${words.length}>`;
          if (step === "reopen") drafts = open();
          else words.push(word);
          if (step === "desk") world.draft = typed(world.draft, word);
          if (step === "phone")
            await drafts.save({}, typed(drafts.recall({}), word)).catch(() => {});
        }
        world.online = true;
        await drafts.catchUp();
        for (const word of words) expect(world.draft.text).toContain(word);
      }
    }),
    { seed: 1 },
  );
});

test("what was deleted on the phone stays deleted, and nothing else is forgotten", async () => {
  const { storage, world, open } = setUp();
  const drafts = open();
  await drafts.save({}, { text: "First try", attachments: ["a"] });
  world.online = false;
  await drafts.save({}, { text: "Second", attachments: [] }).catch(() => {});
  world.online = true;
  expect(await drafts.get({})).toEqual({ text: "Second", attachments: [] });

  storage.setItem("appearance", "dark");
  forgetDrafts(storage);
  expect([storage.length, drafts.recall({}).text]).toEqual([1, ""]);
});

test.each(["flush", "catchUp"])(
  "typing on as the connection returns keeps the other device's text (%s first)",
  async (first) => {
    const { world, open } = setUp();
    const drafts = open((_, added) => keeper.takeIn(added));
    const keeper: DraftKeeper = new DraftKeeper({
      load: () => drafts.get({}),
      save: (draft) => drafts.save({}, draft),
      onFailure() {},
    });
    await keeper.load();
    world.online = false;
    keeper.edit({ text: "Phone" });
    await keeper.flush();
    world.draft = { text: "Desk", attachments: ["a"] };
    world.online = true;

    await (first === "flush" ? keeper.flush() : drafts.catchUp());
    keeper.edit(typed(keeper.draft.get(), "again"));
    await keeper.load();
    await keeper.flush();
    expect(world.draft).toEqual({ text: "Desk\nPhone again", attachments: ["a"] });
  },
);

test("the draft of a project that was deleted is erased", async () => {
  const { storage, open } = setUp();
  await open().save({ project: "gone" }, { text: "Private", attachments: [] });
  const refuse = () => Promise.reject(failure("not_found"));
  await new LocalDrafts(storage, { get: refuse, save: refuse }, () => {}).catchUp();
  expect(storage.length).toBe(0);
});
