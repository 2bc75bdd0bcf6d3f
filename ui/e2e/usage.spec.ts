import { expect, test } from "./support/test.ts";

/** The built-in prices change with the hour; the user's own do not. */
const PRICE = { model: "deepseek-flash", input: 1, cached: 0.1, output: 2 };

test("spend appears as it happens, to a fraction of a cent", async ({
  app,
  page,
  provider,
  baleen,
}) => {
  await app.openTab("Caps");
  await app.act("deepseek-flash", "Edit");
  await page.getByLabel("Input", { exact: true }).fill(`${PRICE.input}`);
  await page.getByLabel("Cached input").fill(`${PRICE.cached}`);
  await page.getByLabel("Output").fill(`${PRICE.output}`);
  await app.button("Save").click();
  await expect(page.getByRole("row", { name: "deepseek-flash" })).toContainText(
    "Yours$1.00$0.10$2.00",
  );
  await app.openTab("Usage");
  await expect(page.getByText("No calls in this period")).toBeVisible();

  const { secret } = await baleen.call("keys.create", { name: "Scripts" });
  await provider.script({ content: "Hi.", usage: { input: 1200, cached: 1000, output: 60 } });
  await baleen.complete({}, secret);
  await expect(page.locator(".figure")).toHaveText(["$0.00042", "$0.0009", "1", "1,260"]);
  const chart = page.getByRole("slider", { name: "By day" });
  await expect(chart).toHaveAttribute("aria-valuetext", /Spent \$0\.00042, Saved \$0\.0009$/);
  await chart.press("ArrowLeft");
  await expect(chart).toHaveAttribute("aria-valuetext", /Spent \$0\.00, Saved \$0\.00$/);
  await page.getByRole("radio", { name: "Key" }).check();
  await expect(page.getByRole("row", { name: "Scripts" })).toContainText("$0.00042");

  await app.openTab("Caps");
  await app.act("deepseek-flash", "Remove");
  await expect(page.getByRole("row", { name: "deepseek-flash" })).not.toContainText("Yours");
});

test("unpriced and estimated calls are labelled, never free", async ({
  app,
  page,
  provider,
  baleen,
}) => {
  const model = "deepseek-next";
  await provider.configure({
    models: [model, "deepseek-flash"].map((id) => ({ id, context_window: 32_000 })),
  });
  await provider.script({ content: "Hi." }, { content: "Hi.", no_usage: true });
  await baleen.complete({ model });
  await baleen.complete();
  await app.openTab("Usage");
  await expect(page.getByRole("row", { name: model })).toContainText(/1 with no price.*No price$/);
  await expect(page.getByRole("row", { name: "deepseek-flash" })).toContainText(
    /1 estimated.*≈ \$0/,
  );
  await expect(page.locator(".figure").first()).toContainText("≥ $0");

  await page.getByRole("link", { name: "Open prices" }).click();
  await app.button("Set price").click();
  await page.getByLabel("Input", { exact: true }).fill("1");
  await page.getByLabel("Output").fill("2");
  await app.button("Save").click();
  await expect(page.getByRole("row", { name: model })).toContainText("Yours");
  await expect(app.button("Set price")).toBeHidden();
});

test("a cap refuses, leads to itself, and can step down or be removed", async ({
  app,
  page,
  provider,
  spare,
  baleen,
}) => {
  await app.openTab("Caps");
  await app.button("Add a cap").click();
  await page.getByLabel("US dollars").fill("0");
  await app.button("Save").click();
  const row = page.getByRole("listitem").filter({ hasText: "Everything" });
  await expect(row).toContainText("$0.00 of $0.00 this month Reached");
  expect((await baleen.complete()).status).toBe(402);

  await app.link("New chat").click();
  await app.send("Hello");
  await expect(app.answer.getByRole("alert")).toContainText("A spending cap has no room");
  await page.getByRole("link", { name: "Open caps" }).click();
  await app.act("Everything", "Edit");
  await page.getByRole("radio", { name: "A day" }).check();
  await app.pickModel("When it is reached", "small");
  await app.button("Save").click();
  await expect(row).toHaveText([/today · steps down to spare\/small/]);

  await app.link("Hello").click();
  await app.button("Retry").click();
  await expect(app.answer).toContainText("Answered by spare/small: a cap was reached");
  expect(await provider.requests()).toEqual([]);
  expect((await spare.requests()).at(-1)?.outcome).toBe("delivered");

  await app.openTab("Caps");
  await app.act("Everything", "Remove");
  await app.button("Remove").click();
  await expect(row).toBeHidden();
  expect((await baleen.complete()).status).toBe(200);
});
