import { offerBack, openOnAndroid } from "./support/android.ts";
import { file } from "./support/files.ts";
import { expect, test } from "./support/test.ts";

test.use({
  userAgent:
    "Mozilla/5.0 (Linux; Android 15; wv) AppleWebKit/537.36 Chrome/140 Mobile Safari/537.36",
  viewport: { width: 390, height: 780 },
  hasTouch: true,
  isMobile: true,
  serviceWorkers: "block",
});

test("Back closes a menu, the drawer and the reader, one at a time", async ({ app, page }) => {
  await openOnAndroid(page);
  await app.ask("Hello");
  await app.button("Open navigation").click();
  await app.button("Actions for Hello").click();
  await expect(page.getByRole("menu")).toBeVisible();
  expect(await offerBack(page)).toBe(true);
  await expect(page.getByRole("menu")).toBeHidden();
  await expect(app.sidebar).toBeVisible();
  expect(await offerBack(page)).toBe(true);
  await expect(app.sidebar).toBeHidden();

  await app.attach(file("notes.txt", "Blue whales eat krill."));
  await app.chip("notes.txt").getByRole("button").first().click();
  await expect(app.reader).toContainText("Blue whales eat krill.");
  expect(await offerBack(page)).toBe(true);
  // A dialog is hidden at once, and gone only after its close event.
  await expect(page.locator(".reader")).toHaveCount(0);
  expect(await offerBack(page)).toBe(false);
});

test("a picked file arrives whole, in parts", async ({ app, page, baleen }) => {
  await openOnAndroid(page);
  const text = `${"蓝鲸".repeat(175_000)}\n\nThe end is krill.`;
  await page.goto(`${baleen.link.origin}/#/documents`);
  await expect(page.getByText("No files yet")).toBeVisible();
  await page.locator("#add-files").setInputFiles(file("long.txt", text));
  const documents = async () => (await baleen.call("documents.list", {})).items;
  await expect
    .poll(documents)
    .toMatchObject([{ name: "long.txt", bytes: Buffer.byteLength(text) }]);
  expect(await page.evaluate(() => window.android.parts)).toBe(2);
  await expect(app.dialog).toBeHidden();
});

test("shares reach the draft at a cold start and later, and refusals are shown", async ({
  app,
  page,
  baleen,
}) => {
  const stored = await page.request.post(`${baleen.link.origin}/api/blobs`, {
    headers: { authorization: `Bearer ${baleen.link.searchParams.get("token")}` },
    data: Buffer.from("Blue whales eat krill."),
  });
  const uploads = [{ blob: (await stored.json()).blob, name: "notes.txt" }];
  await openOnAndroid(page, [{ title: null, text: "Note: milk", uploads, refused: [] }]);
  await expect(app.composer).toHaveValue("Note: milk");
  await expect(app.chip("notes.txt")).toHaveAttribute("data-state", "ready");

  const refused = [{ code: "file_unsupported", message: "", detail: "song.mp3" }];
  const later = { title: null, text: "and eggs", uploads: [], refused };
  await page.evaluate((share) => window.android.share(share), later);
  await expect(app.composer).toHaveValue(/^Note: milk\s+and eggs$/);
  await expect(page.getByRole("alert")).toContainText("song.mp3");
  await expect(app.questions).toHaveCount(0);
});

test("the bars follow the chosen theme, and Settings has nothing of the desktop's", async ({
  app,
  page,
  baleen,
}) => {
  await openOnAndroid(page);
  await page.goto(`${baleen.link.origin}/#/settings`);
  await expect(app.region("About")).toContainText("Version");
  await expect(page.getByText("Data folder")).toBeHidden();
  await expect(app.region("Desktop")).toBeHidden();
  await baleen.call("settings.update", { theme: "dark" });
  const bars = () => page.evaluate(() => window.android.bars.at(-1));
  await expect.poll(bars).toEqual({ color: [0x10, 0x1b, 0x1e], dark: true });
});

test("the composer stays in view when the keyboard opens, the phone turns and it closes", async ({
  app,
  page,
}) => {
  await openOnAndroid(page);
  // The WebView's sizes, once the activity has made room for the bars and the keyboard.
  const sizes = [
    { width: 390, height: 420 },
    { width: 780, height: 120 },
    { width: 640, height: 120 },
    { width: 640, height: 290 },
    { width: 780, height: 340 },
    { width: 390, height: 780 },
  ];
  for (const question of ["In a new chat", "In one that has begun"]) {
    await app.composer.fill(question);
    for (const size of sizes) {
      await page.setViewportSize(size);
      await expect(app.composer).toBeInViewport({ ratio: 0.99 });
      await expect(page.locator("#send")).toBeInViewport({ ratio: 0.99 });
      expect(await page.locator(".shell").boundingBox()).toEqual({ x: 0, y: 0, ...size });
    }
    await app.ask(question);
  }
});
