import type { Page } from "@playwright/test";
import { API_KEY } from "./support/provider.ts";
import { expect, test } from "./support/test.ts";

const models = [{ id: "small", context_window: 32_000 }];

/** A preset's own address is never called: each test points it at a scripted provider first. */
async function choosePreset(page: Page, title: string, address: string) {
  await page.getByRole("radio", { name: title }).check();
  await page.getByText("Advanced").click();
  await page.getByLabel("Server address").fill(address);
}

test.describe("on first run", () => {
  test.use({ env: { DEEPSEEK_API_KEY: undefined, OPENAI_API_KEY: API_KEY } });

  test("a preset takes a key, and never another provider's", async ({ app, page, other }) => {
    await other.configure({ dialect: "messages", models });
    await page.getByLabel("DeepSeek API key").fill("sk-for-deepseek");
    await choosePreset(page, "Anthropic", other.url);
    const key = page.getByLabel("Anthropic API key");
    await expect(key).toHaveValue("");
    await expect(page.locator("form").getByRole("link")).toHaveAttribute("href", /^https:/);
    await key.fill(API_KEY);
    await app.button("Connect").click();

    await other.script({ content: "From Messages." });
    await app.ask("Hello");
    await expect(app.prose).toHaveText("From Messages.");
  });

  test("a key in the environment is used once it is accepted", async ({
    app,
    page,
    other,
    baleen,
  }) => {
    await other.configure({
      dialect: "compatible",
      api_key: API_KEY,
      models,
    });
    expect((await baleen.call("providers.list", {})).items).toEqual([]);
    await choosePreset(page, "OpenAI", `${other.url}/v1`);
    await app.button("Use the key in OPENAI_API_KEY").click();
    await expect(app.button("Model: small")).toBeVisible();
  });

  test("Ollama needs no key", async ({ app, page, other }) => {
    await other.configure({ dialect: "ollama", api_key: null, models });
    await page.getByRole("radio", { name: "Ollama" }).check();
    await page.getByLabel("Server address").fill(other.url);
    await app.button("Connect").click();
    await app.ask("Hello");
    await app.link("Settings").click();
    await expect(page.locator(".provider")).toContainText(["Ollama Local"]);
  });
});

test("a server is added with its format, and its key replaced", async ({ app, page, other }) => {
  await other.configure({ dialect: "responses", models });
  await app.link("Settings").click();
  await app.button("Connect a provider").click();
  await page.getByRole("radio", { name: "Other server" }).check();
  await page.getByLabel("Server address").fill(`${other.url}/v1`);
  await page.getByLabel("API format").selectOption("Responses");
  await page.getByLabel("API key (optional)").fill(API_KEY);
  await page.getByText("Advanced").click();
  await page.getByLabel("Name (optional)").fill("office");
  await app.button("Connect").click();
  const row = page.locator(".provider", { hasText: "office" });
  await row.getByText("1 model").click();
  await expect(row.getByText("office/small")).toBeVisible();

  await other.configure({ dialect: "responses", api_key: "sk-new", models });
  await app.act("office", "Replace key");
  await page.getByLabel("New API key").fill("sk-wrong");
  await app.dialog.getByRole("button", { name: "Save" }).click();
  await expect(app.dialog.getByRole("alert")).toContainText("rejected the API key");
  await page.getByLabel("New API key").fill("sk-new");
  await page.keyboard.press("Enter");
  await expect(app.dialog).toBeHidden();
  await expect(row).toContainText("Responses");

  await app.link("New chat").click();
  await app.pickModel("Model: ", "small");
  await app.ask("Hello");
  expect(await other.requests()).toContainEqual(expect.objectContaining({ outcome: "delivered" }));
});

test("a provider that is down shows its fault on its own row", async ({
  app,
  page,
  spare,
  baleen,
}) => {
  await spare.stop();
  // The list of models that was fetched on connecting lasts until a restart. The page must not be
  // in the middle of fetching ahead then.
  await page.goto("about:blank");
  await baleen.stop();
  await baleen.start();
  await page.goto(baleen.link.href);
  await app.link("Settings").click();
  const alertOf = (name: string) => page.locator(".provider", { hasText: name }).getByRole("alert");
  await expect(alertOf("spare")).toContainText("could not be reached");
  await expect(alertOf("DeepSeek")).toBeHidden();
});
