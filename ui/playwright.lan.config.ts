import { defineConfig } from "@playwright/test";
import base from "./playwright.config.ts";

/** `npm run e2e:lan` starts these in a network namespace of their own. */
export default defineConfig({
  ...base,
  testDir: "e2e/lan",
  testIgnore: [],
  outputDir: "test-results/lan",
  timeout: 120_000,
  expect: { timeout: 20_000 },
});
