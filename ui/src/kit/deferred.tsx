import { type ComponentType, useEffect } from "react";
import { failure } from "../api/failure";
import { firstFrame } from "../lib/firstFrame";
import { createStore, useStore } from "../lib/store";
import { report } from "./toasts";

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
      if (!loaded.get()) preload().catch((e) => report(failure("runtime_unreachable", String(e))));
    }, []);
    return Component && <Component {...props} />;
  }
  return Object.assign(Deferred, { preload });
}
