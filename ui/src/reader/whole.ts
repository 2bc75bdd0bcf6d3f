import { call } from "../api/client";
import type { Document, Whole } from "../api/generated";
import { ask } from "../kit/ask";
import { askInChat, chatBeside } from "./asking";
import type { ReaderStrings } from "./strings";

/** Translates or summarises all of a file. What will be costly, or left out, is said first. */
export async function askAboutWhole(whole: Whole, file: Document, t: ReaderStrings) {
  const { id, name, unread_pages } = file;
  const { place, model } = chatBeside();
  const wanted = { whole, document: id, conversation: place.conversation, model: model.get() };
  const { parts, tokens } = await call("chat.plan", wanted);
  const warnings = [
    parts > 1 && t.whole.cost[whole](parts, roughly(tokens)),
    unread_pages.length > 0 && t.whole.unread(unread_pages.length),
  ];
  const body = warnings.filter(Boolean).join(" ");
  if (whole === "translate") {
    // Named once, because each part left to itself might choose another.
    const field = { label: t.whole.into, initial: await likelyTarget(id, t) };
    const run = (language: string) =>
      askInChat(t.prompts.translateAll(name, language), [id], whole);
    return ask({ title: t.translateAll, body, field, confirm: t.translate, run });
  }
  const run = () => askInChat(t.prompts.summarise(name), [id], whole);
  return body ? ask({ title: t.summariseAll, body, confirm: t.whole.summarise, run }) : run();
}

/** The app's own language, unless the file's script suggests that it is in that already. */
async function likelyTarget(id: string, { whole: { language, script } }: ReaderStrings) {
  const { passages } = await call("documents.read", { id, from: 1, limit: 5 });
  const letters = passages.flatMap(({ text }) => text.match(/\p{L}/gu) ?? []);
  return letters.filter((letter) => script.test(letter)).length > letters.length / 2
    ? ""
    : language;
}

const roughly = (count: number) => count.toLocaleString("en", { maximumSignificantDigits: 2 });
