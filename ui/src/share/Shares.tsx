import { useEffect } from "react";
import { type Share, transport } from "../api/transport";
import { deferred } from "../kit/deferred";
import { report } from "../kit/toasts";
import { createStore, useStore } from "../lib/store";
import { isEmpty, putInDraft } from "./toDraft";

const ShareDialog = deferred(async () => (await import("./ShareDialog")).ShareDialog);

type Offer = { key: number; share: Share };

const unconfirmed = createStore<Offer[]>([]);
let nextKey = 0;
let watching = false;

function receive(share: Share) {
  if (share.needsConfirming) {
    const known = share.id && unconfirmed.get().some((offer) => offer.share.id === share.id);
    if (!known) unconfirmed.set([...unconfirmed.get(), { key: nextKey++, share }]);
    return;
  }
  for (const fault of share.refused) report(fault);
  if (isEmpty(share)) share.done();
  else putInDraft(share).catch(report);
}

/** The one intake for whatever other apps hand over. It fills a draft, and never sends. */
export function Shares() {
  useEffect(() => {
    if (!watching) transport.watchShares(receive);
    watching = true;
  }, []);
  const [first] = useStore(unconfirmed);
  const close = () => unconfirmed.set(unconfirmed.get().filter((other) => other !== first));
  return first && <ShareDialog key={first.key} share={first.share} onClose={close} />;
}
