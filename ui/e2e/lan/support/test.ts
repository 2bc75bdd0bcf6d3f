import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "../../support/test.ts";
import { COMPUTER, Network } from "./network.ts";
import { Phone } from "./phone.ts";

/** The namespace is the tests' own, so every port is free. */
export const PLAIN = `http://${COMPUTER}:8000`;
export const SECURE = `https://${COMPUTER}:8000`;

type Fixtures = {
  network: Network;
  folder: string;
  phone: Phone;
  /** The same phone, trusting Baleen's authority and paired. */
  paired: Phone;
  /** The address of a page that is not Baleen's. */
  otherSite: string;
};

export const test = base.extend<Fixtures>({
  env: { HOST: "0.0.0.0", PORT: "8000" },

  network: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const network = await Network.start();
      await provide(network);
      await network.stop();
    },
    { auto: true },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: as above
  folder: async ({}, provide) => {
    const folder = await mkdtemp(join(tmpdir(), "baleen-phone-"));
    await provide(folder);
    await rm(folder, { recursive: true, force: true });
  },

  phone: async ({ network, folder }, provide) => {
    const phone = new Phone(folder, network);
    await provide(phone);
    await phone.close();
  },

  paired: async ({ phone, baleen }, provide) => {
    const { link } = await baleen.call("devices.invite", {});
    phone.trust(Buffer.from(await (await fetch(`${PLAIN}/pair/baleen-ca.crt`)).arrayBuffer()));
    await phone.open(link.url);
    await phone.finishPairing();
    await provide(phone);
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  otherSite: async ({}, provide) => {
    const server = createServer((_, response) =>
      response.setHeader("content-type", "text/html").end("Hello"),
    );
    await once(server.listen(9000), "listening");
    await provide("http://other.example.com:9000/");
    server.close().closeAllConnections();
  },
});

export { expect };
