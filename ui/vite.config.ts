import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";
import { serviceWorker } from "./worker/build.ts";

export default defineConfig({
  plugins: [react(), serviceWorker()],
  build: {
    // WKWebView and WebKitGTK are as old as the user's system.
    target: ["safari16.4", "chrome111", "firefox115"],
    // The CSP refuses fonts from data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      // One script and one style sheet at start: each request costs the window milliseconds.
      output: { codeSplitting: { groups: [{ name: "shell", tags: ["$initial"] }] } },
    },
  },
  test: { include: ["src/**/*.test.ts"] },
});
