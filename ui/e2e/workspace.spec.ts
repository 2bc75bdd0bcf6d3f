import { file } from "./support/files.ts";
import { expect, test } from "./support/test.ts";

const A = "发票报销 policy 已更新";
const B = "travel policy";
const QUERIES = ["发票", "发票 报销", "发票 policy"];

test("F4: a project's files are found by two-character words", async ({ app, page, provider }) => {
  await app.button("New project").click();
  await page.getByLabel("Name").fill("Finance");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Finance");
  await page.locator("#add-files").setInputFiles([file("b.txt", B), file("a.txt", A)]);
  await expect(page.locator('.chip[data-state="ready"]')).toHaveCount(2);

  const first = page.getByRole("list", { name: "Search results" }).getByRole("button").first();
  for (const query of QUERIES) {
    await page.getByLabel("Search documents").fill("");
    await page.getByLabel("Search documents").fill(query);
    await expect(first).toContainText("a.txt");
    await expect(first.locator("mark").first()).toContainText("发票");
  }
  await first.click();
  await expect(app.reader.locator("mark")).toHaveText(["发票", "policy"]);

  await app.button("New chat in this project").click();
  await provider.script({ content: "已更新。", cite: "发票报销 policy" });
  await app.ask("发票报销有变化吗");
  await expect(app.pins).toHaveAttribute("data-state", "verified");
  await page.getByRole("main").getByRole("link", { name: "Finance" }).click();
  await expect(page.getByRole("region", { name: "Chats" })).toContainText("发票报销有变化吗");

  await app.button("Actions for Finance").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await app.button("Delete").click();
  await expect(app.link("Finance")).toBeHidden();
  await expect(app.sidebar).toContainText("Your chats will appear here.");
});

test("F4: chats are found by two-character words", async ({ app, page }) => {
  for (const text of [A, B]) {
    await app.ask(text);
    await app.link("New chat").click();
    await expect(app.answers).toHaveCount(0);
  }
  const first = page.getByRole("list", { name: "Search results" }).getByRole("link").first();
  for (const query of QUERIES) {
    await page.getByLabel("Search chats").fill("");
    await page.getByLabel("Search chats").fill(query);
    await expect(first.locator("mark").first()).toContainText("发票");
  }
  await first.click();
  await expect(app.questions).toHaveText(A);
});

test("a chat is renamed, and deleted only after a confirmation", async ({ app, page }) => {
  await app.ask("Hello");
  await app.button("Actions for Hello").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByLabel("Title").fill("Greetings");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Greetings");

  for (const choice of ["Cancel", "Delete"]) {
    await app.button("Actions for Greetings").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await app.button(choice).click();
  }
  await expect(app.link("Greetings")).toBeHidden();
  await expect(page.getByText("What shall we sift through?")).toBeVisible();
});

test("a long history comes a page at a time", async ({ app, baleen }) => {
  for (let number = 1; number <= 53; number++)
    await baleen.call("chat.send", { text: `Chat ${number}` });
  const chats = app.sidebar.getByRole("link", { name: /^Chat \d+$/ });
  await expect(chats).toHaveCount(50);
  await app.button("Show more").click();
  await expect(chats).toHaveCount(53);
  await expect(app.button("Show more")).toBeHidden();
});

test("a page whose code did not load offers a reload", async ({ app, page }) => {
  await page.route("**/Settings-*.js", (route) => route.abort("connectionrefused"));
  await app.link("Settings").click();
  await expect(page.getByRole("alert")).toContainText("did not load");
  await page.unrouteAll();
  await app.button("Reload").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Settings");
});

test("a project that cannot be fetched says why", async ({ app, page, baleen }) => {
  const { id } = await baleen.call("projects.create", { name: "Survey" });
  await app.link("Survey").click();
  await expect(page).toHaveURL(new RegExp(id));
  await page.route("**/api/projects.list", (route) => route.abort());
  await page.reload();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("not answering");
});
