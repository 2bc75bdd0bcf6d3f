import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContext, chromium, expect, type Page } from "@playwright/test";
import config from "../../../playwright.config.ts";
import { appOn } from "../../support/app.ts";
import { COMPUTER, env, type Network, run } from "./network.ts";

const ANDROID =
  "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

/** Chromium at a phone's size, on the far end of the cable, with a home and a trust store of its own. */
export class Phone {
  private context?: BrowserContext;
  page!: Page;

  constructor(
    private readonly home: string,
    private readonly network: Network,
  ) {
    mkdirSync(this.trustStore, { recursive: true });
    run("certutil", "-d", `sql:${this.trustStore}`, "-N", "--empty-password");
  }

  private get trustStore() {
    return join(this.home, ".pki/nssdb");
  }

  get app() {
    return appOn(this.page);
  }

  /** Starts the browser anew. What it had stored stays. */
  async open(url: string, options: Parameters<typeof chromium.launchPersistentContext>[1] = {}) {
    await this.close();
    const launcher = join(this.home, "chromium");
    writeFileSync(launcher, '#!/bin/sh\nexec nsenter "$NAMESPACE" "$CHROMIUM" "$@"\n', {
      mode: 0o755,
    });
    const { executablePath = "", args = [] } = config.use?.launchOptions ?? {};
    this.context = await chromium.launchPersistentContext(join(this.home, "profile"), {
      executablePath: launcher,
      env: { ...env, HOME: this.home, NAMESPACE: this.network.phoneSide, CHROMIUM: executablePath },
      args: [...args, `--host-resolver-rules=MAP *.example.com ${COMPUTER}`],
      viewport: { width: 390, height: 844 },
      userAgent: ANDROID,
      isMobile: true,
      hasTouch: true,
      permissions: [],
      ...options,
    });
    this.page = this.context.pages()[0] ?? (await this.context.newPage());
    await this.page.goto(url);
  }

  /** Takes effect when the browser is next opened. */
  trust(certificate: Buffer) {
    const file = join(this.home, "authority.crt");
    writeFileSync(file, certificate);
    run(
      "certutil",
      "-d",
      `sql:${this.trustStore}`,
      "-A",
      "-t",
      "C,,",
      "-n",
      "authority",
      "-i",
      file,
    );
  }

  /** From the pairing page, once it has a code, to the app with its service worker. */
  async finishPairing() {
    await this.app.button("Pair").click();
    await expect(this.app.composer).toBeVisible();
    await expect
      .poll(() => this.page.evaluate(() => !!navigator.serviceWorker.controller))
      .toBe(true);
  }

  /** The text of everything that the app has stored in the browser, its own files aside. */
  stored(): Promise<string> {
    return this.page.evaluate(async () => {
      const texts = Object.values(localStorage);
      for (const name of await caches.keys()) {
        if (name.startsWith("baleen-app-")) continue;
        for (const response of await (await caches.open(name)).matchAll())
          texts.push(await response.text());
      }
      return texts.join("\n");
    });
  }

  /** Posts a form as Android's share sheet does, and as a page on any site can. */
  async share(
    to: string,
    from: string,
    fields: Record<string, string>,
    files: Record<string, string> = {},
  ) {
    await this.page.goto(from);
    const post = (given: { to: string; fields: typeof fields; files: typeof files }) => {
      const form = document.body.appendChild(document.createElement("form"));
      Object.assign(form, { action: given.to, method: "post", enctype: "multipart/form-data" });
      const add = (input: object) =>
        form.append(Object.assign(document.createElement("input"), input));
      for (const [name, value] of Object.entries(given.fields)) add({ name, value });
      const chosen = new DataTransfer();
      for (const [name, text] of Object.entries(given.files))
        chosen.items.add(new File([text], name));
      add({ name: "files", type: "file", multiple: true, files: chosen.files });
      form.submit();
    };
    await this.page.evaluate(post, { to: `${to}/share`, fields, files });
    await this.page.waitForURL((url) => url.origin === to);
  }

  async close() {
    await this.context?.close();
  }
}
