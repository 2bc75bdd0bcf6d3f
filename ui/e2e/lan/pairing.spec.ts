import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { connect } from "node:tls";
import { COMPUTER, env } from "./support/network.ts";
import { expect, PLAIN, SECURE, test } from "./support/test.ts";

const DAY_MS = 86_400_000;

test.describe(() => {
  test.use({ env: { PORT: "8000" } });

  test("a phone trusts, pairs and can install, until it is revoked", async ({ app, phone }) => {
    await app.link("Settings").click();
    await app.button("Pair a device").click();
    await app.button("Turn on sharing").click();
    const scan = async () => (await app.dialog.locator(".qr").getAttribute("aria-label")) ?? "";
    await expect(app.dialog.locator(".qr")).toHaveAccessibleName(`${PLAIN}/pair`);

    await phone.open(await scan());
    await expect(
      phone.page.getByRole("heading", { name: "Trust Baleen on this device" }),
    ).toBeVisible();
    await expect(phone.page.getByLabel("Pairing code")).toHaveCount(0);
    const download = phone.page.waitForEvent("download");
    await phone.page.getByRole("link", { name: "Download the certificate" }).click();
    const authority = await readFile(await (await download).path());
    const shown = await app.dialog.locator(".fingerprint").textContent();
    expect(shown?.replaceAll("\n", ":")).toBe(new X509Certificate(authority).fingerprint256);
    await expect(phone.page.goto(SECURE)).rejects.toThrow("ERR_CERT_AUTHORITY_INVALID");

    phone.trust(authority);
    await phone.open(await scan());
    await expect(
      phone.page.getByRole("heading", { name: "This device trusts Baleen" }),
    ).toBeVisible();
    await app.button("Next").click();
    await phone.page.goto(await scan());
    await expect(phone.page).toHaveURL(`${SECURE}/pair`);
    await phone.finishPairing();
    await expect(app.dialog).toContainText("“Android” is paired.");
    await app.button("Done").click();
    await expect(app.region("Phones and other devices")).toContainText(
      /Last seen.*own certificate/,
    );

    const devtools = await phone.page.context().newCDPSession(phone.page);
    expect((await devtools.send("Page.getAppManifest")).errors).toEqual([]);
    expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({
      installabilityErrors: [],
    });

    await phone.app.ask("Where do krill winter?");
    await expect.poll(() => phone.stored()).toContain("krill");
    await app.button("Revoke Android").click();
    await app.dialog.getByRole("button", { name: "Revoke" }).click();
    await expect(phone.page.getByRole("heading", { name: "Pair this device" })).toBeVisible();
    await expect.poll(() => phone.stored()).not.toContain("krill");
  });
});

test("the certificate follows the computer's address", async ({ paired, network, baleen }) => {
  const moved = "192.168.77.40";
  network.moveComputer(moved);
  const { address, code, trust } = await baleen.call("devices.invite", {});
  expect(address).toBe(`https://${moved}:8000`);
  await paired.page.goto(address);
  await paired.page.getByLabel("Pairing code").fill("AAAA-AAAA");
  await paired.app.button("Pair").click();
  await expect(paired.page.getByRole("alert")).toContainText("wrong, used or expired");
  await paired.page.getByLabel("Pairing code").fill(code.toLowerCase());
  await paired.finishPairing();

  const fingerprintAt = async (address: string) => {
    network.moveComputer(address);
    return (await baleen.call("devices.invite", {})).trust?.fingerprint;
  };
  expect(await fingerprintAt("10.7.0.3")).not.toBe(trust?.fingerprint);
  expect(await fingerprintAt(COMPUTER)).toBe(trust?.fingerprint);
});

test("the certificate is of the kind that iOS and Android ask for", async ({ baleen }) => {
  await baleen.call("devices.invite", {});
  const download = await (await fetch(`${PLAIN}/pair/baleen-ca.crt`)).arrayBuffer();
  const authority = new X509Certificate(Buffer.from(download));
  const leaf = await new Promise<X509Certificate | undefined>((resolve, reject) => {
    const socket = connect({ host: COMPUTER, port: 8000, ca: authority.toString() }, () => {
      resolve(socket.getPeerX509Certificate());
      socket.destroy();
    }).on("error", reject);
  });
  const text = execFileSync("openssl", ["x509", "-noout", "-ext", "nameConstraints"], {
    env,
    input: authority.toString(),
  });
  expect(String(text)).toMatch(
    /critical\s+Permitted:\s+DNS:[\w-]+\.(local|invalid)\s+IP:192\.168\.77\.0\/255\.255\.255\.0\s*$/,
  );
  expect([authority.ca, leaf?.ca]).toEqual([true, false]);
  expect(leaf?.subjectAltName).toBe(`IP Address:${COMPUTER}`);
  expect(leaf?.keyUsage).toEqual(["1.3.6.1.5.5.7.3.1"]);
  expect(leaf?.publicKey.asymmetricKeyDetails?.namedCurve).toBe("prime256v1");
  expect(Date.parse(leaf?.validTo ?? "") - Date.parse(leaf?.validFrom ?? "")).toBeLessThan(
    398 * DAY_MS,
  );
});

test("a phone has no controls that it may not use, and can unpair", async ({ paired, baleen }) => {
  await paired.page.goto(`${SECURE}/#/settings`);
  await expect(paired.app.region("This device")).toBeVisible();
  await expect(paired.app.region("Local port")).toHaveCount(0);
  await expect(paired.app.button("Pair a device")).toHaveCount(0);
  await paired.app.button("Unpair").click();
  await paired.app.dialog.getByRole("button", { name: "Unpair" }).click();
  await expect(paired.page.getByRole("heading", { name: "Pair this device" })).toBeVisible();
  expect((await baleen.call("devices.list", {})).items).toEqual([]);
});

test("plain HTTP is no secure context, but works with the token", async ({ phone, baleen }) => {
  const errors: Error[] = [];
  await phone.open(`${PLAIN}/${baleen.link.search}`);
  phone.page.on("pageerror", (error) => errors.push(error));
  await phone.page.reload();
  expect(await phone.page.evaluate(() => isSecureContext)).toBe(false);
  await phone.app.attach({
    name: "notes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("Krill"),
  });
  await phone.app.ask("Hello");
  await phone.app.answer.getByRole("button", { name: /^Copy/ }).click();
  await expect(phone.app.button("Copied")).toBeVisible();
  expect(errors).toEqual([]);
});
