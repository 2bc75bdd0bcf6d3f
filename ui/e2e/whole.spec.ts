import type { Page } from "@playwright/test";
import type { appOn } from "./support/app.ts";
import { FACT, file } from "./support/files.ts";
import { expect, test } from "./support/test.ts";

const ENTRY = "The watch noted the wind and the swell until the light failed.\n\n";
const held = (content: string) => ({
  content: [content],
  interruptions: [{ action: "hold" as const, after: 1 }],
});

async function choose(app: ReturnType<typeof appOn>, page: Page, entries: number, action: string) {
  await app.attach(file("log.txt", `${ENTRY.repeat(entries)}${FACT}.`));
  await app.chip("log.txt").locator("button.chip-face").click();
  await app.reader.getByRole("button", { name: "Actions for log.txt" }).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a long file is translated in parts, and goes on from where it was stopped", async ({
  app,
  page,
  provider,
}) => {
  await provider.script({ content: "Un." }, held("De"));
  await choose(app, page, 600, "Translate the document");
  await expect(app.dialog).toContainText("translated in 3 parts");
  expect(await provider.requests()).toEqual([]);
  await expect(page.getByLabel("Translate into")).toBeEmpty();
  await page.getByLabel("Translate into").fill("French");
  await page.keyboard.press("Enter");
  await expect(app.questions).toContainText("Translate “log.txt” into French.");
  await expect(app.answer).toContainText("Part 2 of 3");
  await expect(app.prose.locator("p")).toHaveText(["Un.", "De"]);

  await app.button("Stop").click();
  await provider.script({ content: "Deux." }, { content: "Trois." });
  await app.button("Retry").click();
  await expect(app.answer).toHaveAttribute("data-state", "done");
  await expect(app.prose.locator("p")).toHaveText(["Un.", "Deux.", "Trois."]);
  expect(await provider.requests()).toHaveLength(4);
});

test("a long file's summary combines its parts, and its pin lands on the words", async ({
  app,
  page,
  provider,
}) => {
  const summary = `Whales eat well.[^F1-1]\n\n[^F1-1]: "${FACT}"`;
  await provider.script({ content: "A note." }, { content: "A note.", cite: FACT }, held(summary));
  await choose(app, page, 7000, "Summarise the document");
  await expect(app.dialog).toContainText("read in 2 parts");
  await app.button("Summarise").click();
  await expect(app.answer).toContainText("Combining the parts");
  await expect(app.prose).toContainText("Whales eat well.");
  await provider.release();
  await expect(app.answer).toHaveAttribute("data-state", "done");
  await expect(app.answer).not.toContainText("A note.");
  await app.pins.click();
  await expect(app.reader.locator("mark")).toHaveText(FACT);
});

test("a file that is too long is refused in the reader, before any call", async ({
  app,
  page,
  provider,
}) => {
  await choose(app, page, 60_000, "Translate the document");
  await expect(app.reader.getByRole("alert")).toContainText("more than 200 parts");
  expect(await provider.requests()).toEqual([]);
});
