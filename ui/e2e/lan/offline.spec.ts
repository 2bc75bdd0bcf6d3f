import { COMPUTER } from "./support/network.ts";
import { expect, PLAIN, SECURE, test } from "./support/test.ts";

const OFFLINE = "You can read recent chats";

test("history reads offline, and a draft survives", async ({
  paired,
  baleen,
  provider,
  network,
}) => {
  // Asked on the computer, and never opened on the phone.
  await provider.script({ content: "Under the sea ice." });
  const { conversation } = await baleen.call("chat.send", { text: "Where do krill winter?" });
  await expect.poll(() => paired.stored()).toContain("Under the sea ice.");

  network.moveComputer(null);
  await paired.open(SECURE);
  await expect(paired.page.getByText(OFFLINE)).toBeVisible();
  await paired.app.button("Open navigation").click();
  await paired.app.link("Where do krill winter?").click();
  await expect(paired.app.prose).toHaveText("Under the sea ice.");
  await expect(paired.page.getByRole("alert")).toHaveCount(0);

  await paired.app.send("And in summer?");
  await expect(paired.page.getByRole("alert")).toContainText("not answering");
  await expect.poll(() => paired.stored()).toContain("And in summer?");
  await paired.open(`${SECURE}/#/chats/${conversation}`);
  await expect(paired.app.composer).toHaveValue("And in summer?");
  await expect(paired.page.getByText(OFFLINE)).toBeVisible();

  await baleen.call("drafts.save", {
    conversation,
    draft: { text: "From the desk", attachments: [] },
  });
  network.moveComputer(COMPUTER);
  await expect(paired.page.getByText(OFFLINE)).toBeHidden();
  await expect(paired.app.composer).toHaveValue("From the desk\nAnd in summer?");

  await baleen.call("conversations.delete", { id: conversation });
  await expect.poll(() => paired.stored()).not.toMatch(/sea ice|krill/);
});

test("a phone that was revoked while away is erased on its return", async ({
  paired,
  baleen,
  network,
}) => {
  await paired.app.ask("Where do krill winter?");
  await paired.app.composer.fill("More about krill");
  await expect.poll(() => paired.stored()).toMatch(/More about krill[\s\S]*Where do krill/);
  await paired.close();
  network.moveComputer(null);
  const [device] = (await baleen.call("devices.list", {})).items;
  await baleen.call("devices.revoke", { id: device?.id ?? "" });

  await paired.open(SECURE);
  await expect(paired.page.getByText(OFFLINE)).toBeVisible();
  network.moveComputer(COMPUTER);
  await expect(paired.page).toHaveURL(`${SECURE}/pair`);
  await expect.poll(() => paired.stored()).not.toContain("krill");
});

test("a browser that came in with the token can sign out, which erases its copy", async ({
  phone,
  baleen,
}) => {
  await baleen.call("chat.send", { text: "Where do krill winter?" });
  phone.trust(Buffer.from(await (await fetch(`${PLAIN}/pair/baleen-ca.crt`)).arrayBuffer()));
  await phone.open(`${SECURE}/${baleen.link.search}#/settings`);
  await expect.poll(() => phone.stored()).toContain("krill");

  await phone.app.button("Sign out").click();
  await phone.page.getByRole("dialog").getByRole("button", { name: "Sign out" }).click();
  await expect(phone.page).toHaveURL(`${SECURE}/pair`);
  await expect(phone.app.button("Pair")).toBeVisible();
  expect(await phone.stored()).not.toContain("krill");
});

test("a page that loaded past the service worker keeps the copy in step", async ({
  paired,
  baleen,
}) => {
  const browser = await paired.page.context().newCDPSession(paired.page);
  const loaded = paired.page.waitForEvent("load");
  await browser.send("Page.reload", { ignoreCache: true });
  await loaded;
  await baleen.call("chat.send", { text: "Where do krill winter?" });
  await expect.poll(() => paired.stored()).toContain("krill");
});
