import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { env, run } from "./support/network.ts";
import { test as base, expect } from "./support/test.ts";

const NAME = "baleen.example.com";
const EXAMPLE = join(import.meta.dirname, "../../../deploy/nginx.conf");

/** Real nginx with the example, in which only the folders of the certificate and the log are changed. */
const test = base.extend<{ nginx: { log(): Promise<string> } }>({
  env: { PORT: "8000", AUTH_ALLOWED_HOSTS: NAME },

  nginx: async ({ folder, phone }, provide) => {
    const at = (name: string) => join(folder, name);
    const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${NAME} -addext subjectAltName=DNS:${NAME}`;
    run(
      "openssl",
      ...request.split(" "),
      "-keyout",
      at("privkey.pem"),
      "-out",
      at("fullchain.pem"),
    );
    phone.trust(await readFile(at("fullchain.pem")));

    const example = await readFile(EXAMPLE, "utf8");
    const site = example
      .replaceAll(`/etc/letsencrypt/live/${NAME}`, folder)
      .replace("/var/log/nginx", folder);
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (kind) => `${kind}_temp_path ${kind};`,
    );
    const main = "daemon off; master_process off; user root; pid nginx.pid; events {}";
    await writeFile(
      at("nginx.conf"),
      `${main} http { access_log off; ${temporary.join(" ")}\n${site} }`,
    );
    const args = ["-p", folder, "-e", "stderr", "-c", at("nginx.conf")];
    run("nginx", "-t", ...args);
    const nginx = spawn("nginx", args, { env, stdio: "ignore" });
    await expect
      .poll(() => fetch("http://127.0.0.1", { redirect: "manual" }).then(Boolean, () => false))
      .toBe(true);

    await provide({ log: () => readFile(at("baleen.log"), "utf8") });
    nginx.kill("SIGKILL");
    await once(nginx, "close");
  },
});

test("a phone pairs, uploads and streams through nginx", async ({
  nginx,
  phone,
  baleen,
  provider,
}) => {
  const { link, trust } = await baleen.call("devices.invite", {});
  expect([new URL(link.url).origin, trust]).toEqual([`https://${NAME}`, null]);
  await phone.open(link.url);
  await phone.finishPairing();

  // Past nginx's own limit of 1 MB.
  const picture = {
    name: "large.bin",
    mimeType: "application/octet-stream",
    buffer: Buffer.alloc(3 << 20),
  };
  const upload = phone.page.waitForResponse("**/api/blobs");
  await phone.page.locator("#attach").setInputFiles(picture);
  expect((await upload).status()).toBe(200);
  await phone.app.button("Remove large.bin").click();

  // The provider sends no word until the one before it is on the screen.
  const words = ["One", " two", " three", " four."];
  const holds = [1, 2, 3].map((after) => ({ action: "hold" as const, after }));
  await provider.script({ content: words, interruptions: holds });
  await phone.app.send("Count");
  for (const { after } of holds) {
    await expect(phone.app.prose).toHaveText(words.slice(0, after).join(""));
    await provider.release();
  }
  await expect(phone.app.prose).toHaveText(words.join(""));

  await phone.page.goto(`https://${NAME}/${baleen.link.search}`);
  const status = await phone.page.evaluate(async () =>
    (await fetch("/api/app.status", { method: "POST" })).json(),
  );
  expect(status).toMatchObject({ paired: false, can: { name_paths: false } });
  expect(await nginx.log()).toContain("/api/chat.send");
  expect(await nginx.log()).not.toContain(baleen.link.searchParams.get("token"));

  // nginx answers 502 for a runtime that is down, which must not hide the offline copy.
  await expect.poll(() => phone.stored()).toContain("three four.");
  await baleen.stop();
  await phone.page.reload();
  await expect(phone.page.getByText("You can read recent chats")).toBeVisible();
});
