import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser.js";

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/page-tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Generous, since no test is about time and the machine may be busy.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 860 },
    // All tests but those of the service worker go without it, so that each request can be watched.
    serviceWorkers: "block",
    launchOptions,
  },
});
