/** The main path, in an ordinary Firefox. Playwright drives only its own build, so Puppeteer does, by WebDriver BiDi. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";
import { startHost } from "./host.js";

function findFirefox() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ["firefox-esr", "firefox"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.KUBEFIT_FIREFOX ?? candidates.find(existsSync);
  if (!path) throw new Error("no Firefox: install it, or set KUBEFIT_FIREFOX to its path");
  return path;
}

let host;
let browser;

test.beforeAll(async () => {
  host = await startHost();
  browser = await launch({ browser: "firefox", executablePath: findFirefox() });
});

test.afterAll(async () => {
  host.stop();
  await browser?.close();
});

test("in Firefox, a manifest is pasted, checked, fixed, brought back and shared", async () => {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));

  const textOf = (selector) =>
    expect.poll(() => page.evaluate((s) => document.querySelector(s)?.textContent, selector));
  const press = (name) => page.locator(`::-p-xpath(//button[normalize-space()="${name}" or @title="${name}"])`).click();
  async function shortcut(key) {
    const modifier = process.platform === "darwin" ? "Meta" : "Control";
    await page.keyboard.down(modifier);
    await page.keyboard.press(key);
    await page.keyboard.up(modifier);
  }

  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(host.url);
  await textOf(".verdict").toMatch(/^2 of 4 objects will be refused.*Fits 1.14 to 1.21/);

  await page.click(".cm-content");
  await shortcut("a");
  await page.keyboard.type("{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: web}, ");
  await page.keyboard.type("spec: {selector: {matchLabels: {app: web}}}}");
  await shortcut("a");
  await shortcut("c");
  await press("Removed API");
  await shortcut("v");
  await textOf(".verdict").toMatch(/^1 of 1 object will be refused/);

  await press("Fix…");
  await press("Apply");
  await textOf(".verdict").toMatch(/^Applies on/);
  await press("Clear");
  await textOf(".verdict").toMatch(/^Will it apply/);
  await shortcut("z");
  await textOf(".cm-content").toContain("policy/v1,");

  await press("Share");
  const link = await page
    .locator("dialog input")
    .map((input) => input.value)
    .wait();
  await press("Close");
  await press("Clear");
  await page.evaluate((address) => location.assign(address), link);
  await textOf(".cm-content").toContain("policy/v1,");
  expect(errors).toEqual([]);
});
