import type { ReactNode } from "react";
import { toFailure } from "../api/failure";
import { strings, useStrings } from "../i18n";
import { createStore, useStore } from "../lib/store";
import { IconButton } from "./Button";
import { explain, Note } from "./Note";

type Toast = {
  tone: "danger" | "warning" | "plain";
  text: string;
  detail: string;
  action?: ReactNode;
};

const SHOWN = 3;
const LIFE_MS = 15_000;
const toasts = createStore<Toast[]>([]);

const keyOf = (toast: Toast) => toast.text + toast.detail;
const dismiss = (gone: Toast) => toasts.set(toasts.get().filter((other) => other !== gone));

export function toast(next: Toast) {
  const others = toasts.get().filter((other) => keyOf(other) !== keyOf(next));
  toasts.set([...others, next].slice(-SHOWN));
  if (!next.action) setTimeout(dismiss, LIFE_MS, next);
}

/** Shows a failure that has no place of its own on the screen. */
export function report(error: unknown) {
  toast({ tone: "danger", ...explain(toFailure(error), strings.get()) });
}

export function Toasts() {
  const t = useStrings();
  return (
    <div className="toasts">
      {useStore(toasts).map((item) => (
        <Note
          key={keyOf(item)}
          tone={item.tone}
          detail={item.detail}
          action={
            <>
              {item.action}
              <IconButton icon="close" label={t.common.dismiss} onClick={() => dismiss(item)} />
            </>
          }
        >
          {item.text}
        </Note>
      ))}
    </div>
  );
}
