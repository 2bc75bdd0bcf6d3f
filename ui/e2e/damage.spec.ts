import { existsSync } from "node:fs";
import { readdir, rm, stat, truncate } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "./support/test.ts";

test.beforeEach(async ({ app, page, baleen }) => {
  await app.ask("Worth keeping");
  await baleen.stop();

  // With no snapshot from today, the next start takes one, which then holds the chat.
  const snapshots = join(baleen.dataDir, "snapshots");
  await rm(snapshots, { recursive: true, force: true });
  await baleen.start();
  const names = async () => (existsSync(snapshots) ? (await readdir(snapshots)).join() : "");
  await expect.poll(names, { timeout: 30_000 }).toContain(".db");
  await baleen.stop();

  const database = join(baleen.dataDir, "baleen.db");
  await truncate(database, Math.floor((await stat(database)).size / 2));
  await rm(`${database}-wal`, { force: true });
  await baleen.start();
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Baleen’s database is damaged");
  await expect(page.getByText(database).first()).toBeVisible();
});

test("D2: a snapshot brings the chats back", async ({ app, page }) => {
  await app.button("Restore").first().click();
  await app.link("Worth keeping").click();
  await expect(app.questions).toHaveText("Worth keeping");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("D2: starting empty needs a confirmation", async ({ app }) => {
  await app.button("Start empty").click();
  await app.dialog.getByRole("button", { name: "Start empty" }).click();
  await expect(app.sidebar).toContainText("Your chats will appear here.");
  await app.ask("A fresh start");
});
