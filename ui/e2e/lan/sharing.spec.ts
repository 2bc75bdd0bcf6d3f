import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Baleen } from "../support/baleen.ts";
import { COMPUTER } from "./support/network.ts";
import { expect, PLAIN, SECURE, test } from "./support/test.ts";

const LINK = { title: "Krill", text: "Worth a read", url: "https://news.example/krill?a=1&b=<2>" };

async function expectNothingStored(baleen: Baleen) {
  expect(await baleen.call("drafts.get", {})).toEqual({ text: "", attachments: [] });
  expect((await baleen.call("conversations.list", {})).items).toEqual([]);
  expect(await readdir(join(baleen.dataDir, "blobs")).catch(() => [])).toEqual([]);
}

test("a link and a file join the draft once confirmed", async ({ paired, baleen, provider }) => {
  await baleen.call("drafts.save", { draft: { text: "My own words", attachments: [] } });
  await paired.share(SECURE, "about:blank", LINK, { "鲸 notes.txt": "Whales sing." });
  await expect(paired.app.dialog).toContainText(LINK.url);
  await expect(paired.app.dialog).toContainText("鲸 notes.txt");
  await paired.app.button("Add to draft").click();

  const text = `My own words\n\n${Object.values(LINK).join("\n")}`;
  await expect(paired.app.composer).toHaveValue(text);
  await expect(paired.app.chip("鲸 notes.txt")).toHaveAttribute("data-state", "ready");
  await expect
    .poll(() => baleen.call("drafts.get", {}))
    .toEqual({ text, attachments: [expect.any(String)] });
  await expect.poll(() => paired.stored()).not.toContain("Whales sing.");
  expect(await provider.requests()).toEqual([]);
});

test("a post from another site stores nothing", async ({ paired, baleen, otherSite }) => {
  await paired.share(SECURE, otherSite, { text: "Planted" }, { "planted.txt": "Planted file" });
  await expect(paired.app.dialog).toContainText("If you did not share it");
  await expectNothingStored(baleen);
  await paired.app.button("Discard").click();
  await expect.poll(() => paired.stored()).not.toContain("Planted");

  await paired.share(PLAIN, otherSite, { text: "Planted" }, { "planted.txt": "Planted file" });
  await expect(paired.page.getByRole("heading")).toContainText("Nothing was shared");
  await expectNothingStored(baleen);
});

test("a share waits while the phone is signed out", async ({ paired, baleen }) => {
  const [device] = (await baleen.call("devices.list", {})).items;
  await baleen.call("devices.revoke", { id: device?.id ?? "" });
  await expect(paired.page).toHaveURL(`${SECURE}/pair`);
  await paired.share(SECURE, "about:blank", LINK);
  await expect(paired.page.getByText("What you shared is waiting")).toBeVisible();
  await paired.page.getByLabel("Pairing code").fill((await baleen.call("devices.invite", {})).code);
  await paired.finishPairing();
  await paired.app.button("Add to draft").click();
  await expect(paired.app.composer).toHaveValue(/Worth a read/);
});

test.describe(() => {
  test.use({ env: { HOST: "0.0.0.0", PORT: "8000", UPLOAD_FILE_MAX_BYTES: "1024" } });

  test("what is too large, unknown or empty is named, and the rest goes in", async ({ paired }) => {
    const files = {
      "big.txt": "x".repeat(2048),
      "odd.bin": "\0\u0001\u0002".repeat(40),
      "fine.txt": "Fine",
    };
    await paired.share(SECURE, "about:blank", {}, files);
    await expect(paired.app.dialog.getByRole("alert")).toContainText(/big\.txt.*2 KB.*1 KB/);
    await paired.app.button("Add to draft").click();
    await expect(paired.app.chip("fine.txt")).toHaveAttribute("data-state", "ready");
    await expect(paired.page.getByText("cannot read this kind of file")).toBeVisible();

    await paired.share(SECURE, "about:blank", { unknown: "field" });
    await expect(paired.app.dialog).toContainText("no text, link or file");
  });
});

test("a share waits while the phone is offline", async ({ paired, network, baleen }) => {
  network.moveComputer(null);
  await paired.share(SECURE, "about:blank", LINK);
  await paired.app.button("Keep for later").click();
  network.moveComputer(COMPUTER);
  await paired.app.button("Add to draft").click({ timeout: 30_000 });
  await expect.poll(async () => (await baleen.call("drafts.get", {})).text).toContain(LINK.url);
});
