import { expect, test } from "./support/test.ts";

test("an upgrade is offered, and reloading keeps the draft", async ({ app, page, baleen }) => {
  const offer = page.getByText("Baleen has been updated");
  await app.composer.fill("Half a thought");
  await expect.poll(async () => (await baleen.call("drafts.get", {})).text).toBe("Half a thought");
  await expect(offer).toBeHidden();

  await page.route("**/index.html", (route) =>
    route.fulfill({ contentType: "text/html", body: '<script src="/assets/newer.js"></script>' }),
  );
  await baleen.stop();
  await baleen.start();
  await expect(offer).toBeVisible();
  await page.unrouteAll();
  await app.button("Reload").click();
  await expect(offer).toBeHidden();
  await expect(app.composer).toHaveValue("Half a thought");
});
