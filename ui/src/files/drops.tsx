import { useEffect, useEffectEvent } from "react";
import { type Incoming, transport } from "../api/transport";
import { strings } from "../i18n";
import { report, toast } from "../kit/toasts";
import { createStore, useStore } from "../lib/store";

type Target = { hint: string; receive(incoming: Incoming): void };

const target = createStore<Target | null>(null);
const hovering = createStore(false);

export function watchDrops() {
  return transport.watchDrops({
    hover: hovering.set,
    drop(incoming) {
      const receiver = target.get();
      if (receiver) incoming.then(receiver.receive, report);
      else toast({ tone: "warning", text: strings.get().documents.nowhereToDrop, detail: "" });
    },
  });
}

/** Makes the calling page the one that gets files dropped anywhere on the window. */
export function useDropTarget(hint: string, onDrop: Target["receive"]) {
  const receive = useEffectEvent(onDrop);
  useEffect(() => {
    target.set({ hint, receive });
    return () => target.set(null);
  }, [hint]);
}

export function DropHint() {
  const current = useStore(target);
  return useStore(hovering) && current && <div className="drop-hint">{current.hint}</div>;
}
