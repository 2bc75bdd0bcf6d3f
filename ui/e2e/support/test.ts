import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { appOn } from "./app.ts";
import { Baleen } from "./baleen.ts";
import { API_KEY, Provider } from "./provider.ts";

type Fixtures = {
  env: NodeJS.ProcessEnv;
  provider: Provider;
  /** A second provider, which Baleen does not know until a test connects it. */
  other: Provider;
  /** That provider, connected as a local server with the one model `spare/small`. */
  spare: Provider;
  baleen: Baleen;
  app: ReturnType<typeof appOn>;
};

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
async function withProvider({}, provide: (provider: Provider) => Promise<void>) {
  const provider = await Provider.start();
  await provide(provider);
  await provider.stop();
}

/** Each test gets its own provider and runtime, and a page that is signed in to it. */
export const test = base.extend<Fixtures>({
  env: [{}, { option: true }],

  provider: withProvider,
  other: withProvider,

  baleen: async ({ provider, env }, provide) => {
    const dataDir = await mkdtemp(join(tmpdir(), "baleen-"));
    const deepseek = { DEEPSEEK_BASE_URL: provider.url, DEEPSEEK_API_KEY: API_KEY };
    const baleen = new Baleen(dataDir, { ...deepseek, ...env });
    await baleen.start();
    await provide(baleen);
    await baleen.stop("SIGKILL");
    await rm(dataDir, { recursive: true, force: true });
  },

  spare: async ({ baleen, other }, provide) => {
    const models = [{ id: "small", context_window: 32_000 }];
    await other.configure({ dialect: "compatible", api_key: null, models });
    await baleen.call("providers.connect", { name: "spare", base_url: other.url });
    await provide(other);
  },

  // Every test also proves that nothing was thrown, logged as an error or refused by the CSP.
  app: async ({ page, baleen }, provide) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => {
      // Chromium logs each refused command, which is how faults travel.
      const isFault = message.location().url.includes("/api/");
      // A test that stops the runtime may catch the page loading its idle chunks.
      const isStopped = /ERR_(CONNECTION_(REFUSED|RESET)|SOCKET_NOT_CONNECTED)/.test(
        message.text(),
      );
      if (message.type() === "error" && !isFault && !isStopped) problems.push(message.text());
    });
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) =>
        console.error(event.violatedDirective),
      ),
    );
    await page.goto(baleen.link.href);
    await provide(appOn(page));
    expect(problems).toEqual([]);
  },
});

export { expect };
