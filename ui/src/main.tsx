import "./styles/fonts.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./kit/kit.css";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { startNotices } from "./api/notices";
import { transport } from "./api/transport";
import { watchDrops } from "./files/drops";
import { Boundary } from "./kit/Boundary";
import { report } from "./kit/toasts";
import { firstFrame } from "./lib/firstFrame";
import { App } from "./shell/App";
import { restoreAppearance } from "./shell/appearance";
import { prefetchWhenIdle } from "./shell/screens";

async function start() {
  await restoreAppearance().catch(report);
  const root = createRoot(document.getElementById("root") ?? document.body);
  if (location.pathname === "/pair") return root.render((await import("./pairing/Pairing")).page);
  // The composer is on screen and focused before the runtime is asked anything.
  flushSync(() =>
    root.render(
      <Boundary>
        <App />
      </Boundary>,
    ),
  );
  await firstFrame();
  startNotices();
  watchDrops().catch(report);
  void transport.android?.().then((android) => android.start());
  prefetchWhenIdle();
}

addEventListener("unhandledrejection", (event) => report(event.reason));
void start();
