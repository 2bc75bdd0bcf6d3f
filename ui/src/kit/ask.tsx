import { createStore, useStore } from "../lib/store";
import { deferred } from "./deferred";

export type Question = {
  title: string;
  body?: string;
  field?: { label: string; initial?: string; secret?: boolean };
  confirm: string;
  danger?: boolean;
  /** If it fails, the dialog stays open with the cause and what was typed. */
  run(value: string): Promise<unknown>;
};

const current = createStore<Question | null>(null);
const AskDialog = deferred(async () => (await import("./AskDialog")).AskDialog);

/** Asks for a confirmation, or for one line of text, and then acts on it. */
export const ask: (question: Question) => void = current.set;

export function Questions() {
  const question = useStore(current);
  const close = () => current.get() === question && current.set(null);
  return question && <AskDialog key={question.title} question={question} onClose={close} />;
}
