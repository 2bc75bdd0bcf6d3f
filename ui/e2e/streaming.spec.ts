import type { Reply } from "./support/provider.ts";
import { expect, test } from "./support/test.ts";

const interrupted = (action: "cut" | "stall" | "hold"): Reply => ({
  content: ["First half", ", second half."],
  interruptions: [{ action, after: 1 }],
});

for (const how of ["the button", "Escape"]) {
  test(`stopping with ${how} keeps the text and offers Retry`, async ({ app, page, provider }) => {
    await provider.script(interrupted("stall"), { content: "All of it." });
    await app.send("Go on");
    await expect(app.prose).toHaveText("First half");
    await (how === "Escape" ? page.keyboard.press("Escape") : app.button("Stop").click());
    await expect(app.answer).toContainText("You stopped this answer.");
    await expect(app.prose).toHaveText("First half");
    await expect.poll(async () => (await provider.requests())[0]?.outcome).toBe("caller_left");

    await app.button("Retry").click();
    await expect(app.prose).toHaveText("All of it.");
    await expect(app.answers).toHaveCount(1);
  });
}

test("an empty balance is named, and the question kept", async ({ app, provider }) => {
  await provider.script({ error: { status: 402 } }, { content: "Paid up." });
  await app.send("Anyone there?");
  await expect(app.answer.getByRole("alert")).toContainText("balance is empty");
  await expect(app.questions).toHaveText("Anyone there?");
  await app.button("Retry").click();
  await expect(app.prose).toHaveText("Paid up.");
});

test("a cut stream keeps what arrived", async ({ app, page, provider }) => {
  await provider.script(interrupted("cut"));
  await app.send("Go on");
  await expect(app.answer.getByRole("alert")).toContainText("connection broke");
  await page.reload();
  await expect(app.prose).toHaveText("First half");
});

test.describe(() => {
  test.use({ env: { DEEPSEEK_TIMEOUT_SECONDS: "1" } });
  test("a silent stream keeps what arrived", async ({ app, provider }) => {
    await provider.script(interrupted("stall"));
    await app.send("Go on");
    await expect(app.answer.getByRole("alert")).toContainText("went silent");
    await expect(app.prose).toHaveText("First half");
  });
});

test("an answer that reaches the length limit says so", async ({ app, provider }) => {
  await provider.script({ content: "It began[^F1", finish: "length" });
  await app.ask("Go on");
  await expect(app.answer).toContainText("length limit");
  await expect(app.prose).toHaveText("It began");
});

test("a reload in the middle of an answer picks it up", async ({ app, page, provider }) => {
  await provider.script(interrupted("hold"));
  await app.send("Go on");
  await expect(app.prose).toHaveText("First half");
  await page.reload();
  await expect(app.prose).toHaveText("First half");
  await expect(app.button("Stop")).toBeVisible();
  await provider.release();
  await expect(app.prose).toHaveText("First half, second half.");
  expect(await provider.requests()).toHaveLength(1);
});

test("S1: characters split between reads arrive whole", async ({ app, provider }) => {
  const text = "早上好🙂";
  const tool_calls = [{ name: "search_files", arguments: JSON.stringify({ query: text }) }];
  await app.give("paste", "notes.txt", text);
  await expect(app.chip("notes.txt")).toHaveAttribute("data-state", "ready");
  await provider.script(
    { reasoning: text, tool_calls, byte_by_byte: true },
    { content: [text, "!"], byte_by_byte: true, interruptions: [{ action: "hold", after: 1 }] },
  );
  await app.send("Greet me");
  await expect(app.prose).toHaveText(text);
  await provider.release();
  await expect(app.answer).toHaveAttribute("data-state", "done");
  await expect(app.prose).toHaveText(`${text}!`);
  await expect(app.answer).toContainText(`Searched your files for “${text}”`);
  await app.button("Reasoning").click();
  await expect(app.answer.locator(".reasoning-text")).toHaveText(text);
});

test("the view follows the answer until the reader scrolls up", async ({ app, page, provider }) => {
  const lines = (name: string) => `${"Line\n\n".repeat(40)}${name}\n\n`;
  await provider.script({
    content: [lines("Middle"), lines("End")],
    interruptions: [{ action: "hold", after: 1 }],
  });
  await app.send("Go on");
  await expect(page.getByText("Middle")).toBeInViewport();
  await page.mouse.move(700, 300);
  await page.mouse.wheel(0, -5000);
  await expect(app.questions).toBeInViewport();

  await provider.release();
  await expect(app.answer).toHaveAttribute("data-state", "done");
  await expect(app.questions).toBeInViewport();
  await app.button("Go to the latest message").click();
  await expect(page.getByText("End", { exact: true })).toBeInViewport();
});
