import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "./support/test.ts";

test("R2: bold beside Chinese punctuation, and prices as text", async ({ app, provider }) => {
  await provider.script({
    content: "请看**“第二章”**的内容\n\n**提示：**先保存\n\nTea is $4 and cake is $6.",
  });
  await app.ask("Go on");
  await expect(app.prose.locator("strong")).toHaveText(["“第二章”", "提示："]);
  await expect(app.prose).not.toContainText("*");
  await expect(app.prose).toContainText("Tea is $4 and cake is $6.");
});

test("tables, tasks and code are drawn; HTML and odd links are not", async ({
  app,
  page,
  provider,
}) => {
  const code = 'print("[^F1-1]")\n[^F1-1]: "kept"';
  const content = [
    "| Whale | Tonnes |\n|---|--:|\n| Blue | 150 |",
    "- [x] Counted\n- [ ] Weighed",
    `\`\`\`python\n${code}\n\`\`\``,
    "[safe](https://example.com/) [script](javascript:alert(1)) [local](/api/events) <b>raw</b>",
  ].join("\n\n");
  await provider.script({ content });
  await app.ask("Go on");
  await expect(app.prose.getByRole("cell")).toHaveText(["Blue", "150"]);
  await expect(app.prose.getByRole("checkbox", { checked: true })).toHaveCount(1);
  await expect(app.prose.getByRole("link")).toHaveText(["safe"]);
  await expect(app.prose).toContainText("script local <b>raw</b>");

  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await app.button("Copy code").click();
  await expect.poll(clipboard).toBe(code);
  await app.button("Copy answer").click();
  await expect.poll(clipboard).toBe(content);
});

test("G2: no image is requested until it is asked for", async ({ app, page, provider, baleen }) => {
  const requested: Array<string | undefined> = [];
  const picture = readFileSync(new URL("../../icons/32x32.png", import.meta.url));
  const images = createServer((request, response) => {
    requested.push(request.url);
    response.writeHead(200, { "content-type": "image/png", connection: "close" }).end(picture);
  });
  await once(images.listen(0, "127.0.0.1").unref(), "listening");
  const host = `127.0.0.1:${(images.address() as AddressInfo).port}`;
  await page.goto("about:blank");
  await baleen.stop();
  await baleen.start({ FETCH_ALLOWED_HOSTS: host });
  await page.goto(baleen.link.href);

  const url = (name: string) => `http://${host}/${name}.png?q=canary`;
  const text = `![one](${url("a")})\n\n![two][b]\n\n<img src="${url("c")}">\n\n[b]: ${url("b")}\n\n`;
  await provider.script({
    content: [text, "Done."],
    interruptions: [{ action: "hold", after: 1 }],
  });
  const placeholders = app.prose.getByRole("button", { name: `Load from ${host}` });
  await app.send("Show me");
  await expect(placeholders).toHaveCount(3);
  await provider.release();
  await expect(app.answer).toHaveAttribute("data-state", "done");
  await page.reload();
  await expect(placeholders).toHaveCount(3);
  expect(requested).toEqual([]);

  await placeholders.first().click();
  await expect(app.prose.getByRole("img", { name: "one" })).toHaveJSProperty("naturalWidth", 32);
  expect(requested).toEqual(["/a.png?q=canary"]);
  images.close();
});

test("bold that is still arriving shows no asterisks", async ({ app, provider }) => {
  const interruptions = [{ action: "hold" as const, after: 1 }];
  await provider.script({ content: ["About **four", " tonnes**"], interruptions });
  await app.send("How much?");
  await expect(app.prose.locator("strong")).toHaveText("four");
  await provider.release();
  await expect(app.prose).toHaveText("About four tonnes");
});

test("a wide table scrolls instead of squeezing its sentences", async ({ app, provider }) => {
  const row = `| A sentence that goes on and on in one cell | ${"w".repeat(120)} |`;
  await provider.script({ content: [`| a | b |\n|-|-|\n${row}`] });
  await app.ask("A table");
  const cell = await app.prose.locator("td").first().boundingBox();
  expect(cell?.width).toBeGreaterThan(150);
});
