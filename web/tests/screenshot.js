/** Retakes docs/page.png from web/dist. */

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { App } from "./app.js";
import { launchOptions } from "./browser.js";
import { startHost } from "./host.js";

const host = await startHost();
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 680 }, deviceScaleFactor: 1.5 });
  await new App(page, host.url).open();
  await page.screenshot({ path: fileURLToPath(new URL("../../docs/page.png", import.meta.url)) });
} finally {
  await browser.close();
  host.stop();
}
