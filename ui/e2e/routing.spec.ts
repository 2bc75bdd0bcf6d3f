import { expect, test } from "./support/test.ts";

const SPARE_MODEL = "spare/small";
const BUSY = { error: { status: 503 } };

test("fallbacks are put in order, and an answer says when one took over", async ({
  app,
  page,
  provider,
  spare,
}) => {
  await app.openTab("Routing");
  const fallbacks = app.region("Fallbacks").getByRole("listitem");
  await app.pickModel("Add a fallback", "deepseek-flash");
  await expect(fallbacks).toHaveCount(1);
  await app.pickModel("Add a fallback", "small");
  await app.button(`Try ${SPARE_MODEL} earlier`).press("Enter");
  await expect(fallbacks).toHaveText([SPARE_MODEL, "deepseek-flash"]);
  await expect(app.button(`Try ${SPARE_MODEL} earlier`)).toBeFocused();
  await app.button("Remove deepseek-flash").click();
  await expect(fallbacks).toHaveText([SPARE_MODEL]);

  await provider.script(...Array(10).fill(BUSY));
  await app.link("New chat").click();
  await app.ask("Hello");
  await expect(app.answer).toContainText("Answered by spare/small: the first choice failed");
  expect((await spare.requests()).at(-1)?.outcome).toBe("delivered");
  await app.answer.getByRole("link", { name: "Trace" }).click();
  const tries = page.locator('.span[data-kind="try"]');
  await expect(tries.first()).toContainText("The provider is busy");
  await expect(tries.last()).toContainText("Why this model: the first choice failed");
});

test("Auto uses the chosen quick model, and says why", async ({ app, spare }) => {
  await app.openTab("Routing");
  await app.pickModel("Quick model: Let Baleen choose", "small");
  await expect(app.button(`Quick model: ${SPARE_MODEL}`)).toBeVisible();
  await app.link("New chat").click();
  await app.pickModel("Model: ", "Auto");
  await app.ask("Hello");
  await expect(app.answer).toContainText(
    "Answered by spare/small: Auto judged the question simple.",
  );
  expect((await spare.requests()).at(-1)?.outcome).toBe("delivered");
  await expect(app.button("Model: Auto")).toBeVisible();
});

test("Auto can be the default, and says when a weak draft was replaced", async ({
  app,
  provider,
  baleen,
}) => {
  await baleen.call("settings.update", {
    router: { quick: null, strong: null, vision: null, cascade: true },
  });
  await app.link("Settings").click();
  await expect(app.region("Providers")).toBeVisible();
  await app.pickModel("Model: ", "Auto");
  await expect(app.button("Model: Auto")).toBeVisible();
  await app.link("New chat").click();
  await provider.script(
    { content: "Whales e", finish: "length" },
    { content: "Whales eat krill." },
  );
  await app.ask("What do whales eat?");
  await expect(app.prose).toHaveText("Whales eat krill.");
  await expect(app.answer).toContainText("Answered by Expert: the quick model’s draft was weak.");
});

test("a cached answer is labelled, can be asked again, and can be cleared", async ({
  app,
  page,
  provider,
}) => {
  await app.openTab("Routing");
  const caching = page.getByRole("switch", { name: "Reuse answers in chats" });
  await caching.click();
  await expect(caching).toBeChecked();
  await provider.script({ content: "First." }, { content: "Second." }, { content: "Third." });
  const askAnew = async () => {
    await app.link("New chat").click();
    await expect(app.answers).toHaveCount(0);
    await app.ask("What do whales eat?");
  };
  await askAnew();
  await askAnew();
  await expect(app.prose).toHaveText("First.");
  await expect(app.answer).toContainText("From the answer cache");
  await app.button("Answer again").click();
  await expect(app.prose).toHaveText("Second.");
  await expect(app.answer).not.toContainText("From the answer cache");

  await app.openTab("Routing");
  await app.button("Clear").click();
  await expect(app.button("Cleared")).toBeVisible();
  await askAnew();
  await expect(app.prose).toHaveText("Third.");
});

test("an answer waits for the network, says why, and can be stopped", async ({ app, provider }) => {
  await provider.stop();
  await app.send("Hello");
  await expect(app.answer).toContainText("Waiting for the network");
  await expect(app.answer.getByRole("status")).toContainText(new URL(provider.url).host);
  await app.button("Stop").click();
  await expect(app.answer).toHaveAttribute("data-state", "stopped");
});

test.describe(() => {
  test.use({ env: { SCHEDULER_MAX_CONCURRENCY: "3", BALEEN_FALLBACKS: "deepseek-flash" } });

  test("what the environment fixes is locked, and the rest is saved", async ({
    app,
    page,
    baleen,
  }) => {
    await app.openTab("Routing");
    await expect(page.getByLabel("Calls at once")).toBeDisabled();
    await expect(page.getByLabel("Calls at once")).toHaveValue("3");
    await expect(app.region("Fallbacks")).toContainText("Fixed by how Baleen was started");
    await expect(app.region("Fallbacks").getByRole("button")).toHaveCount(0);

    await page.getByLabel("Calls that may wait").fill("7");
    await app.button("Save").click();
    await page.getByRole("switch", { name: "Draft with the quick model first" }).click();
    await expect
      .poll(async () => (await baleen.call("settings.get", {})).preferences)
      .toMatchObject({ max_queue_depth: 7, router: { cascade: true } });
  });
});
