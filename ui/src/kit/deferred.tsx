import { type ComponentType, useEffect } from "react";
import { strings } from "../i18n";
import { firstFrame } from "../lib/firstFrame";
import { createStore, useStore } from "../lib/store";
import { ReloadButton } from "./Boundary";
import { toast } from "./toasts";

/** A browser may remember a failed import, and an upgrade renames chunks: a reload mends both. */
function offerReload() {
  const text = strings.get().shell.notLoaded;
  toast({ tone: "danger", text, detail: "", action: <ReloadButton /> });
}

/**
 * A component whose code loads on first use, or earlier through `preload`. `React.lazy` would hold
 * it back for 300 ms after showing a fallback, far longer than a local chunk takes.
 */
export function deferred<P extends object>(load: () => Promise<ComponentType<P>>) {
  const loaded = createStore<ComponentType<P> | null>(null);
  const preload = () => firstFrame().then(load).then(loaded.set);

  function Deferred(props: P) {
    const Component = useStore(loaded);
    useEffect(() => {
      if (!loaded.get()) preload().catch(offerReload);
    }, []);
    return Component && <Component {...props} />;
  }
  return Object.assign(Deferred, { preload });
}
