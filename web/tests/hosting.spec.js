import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { DIST } from "./host.js";
import { configMap, expect, test } from "./support.js";

const FIRST_LOAD_BYTES = 1_300_000;
const PUBLISHED_WASM_BYTES = 1_000_000;

test("the first load is at most 1.3 MB gzipped", () => {
  const names = readdirSync(DIST, { recursive: true }).filter((name) => name.includes("."));
  expect(names).toContain("index.html");
  let total = 0;
  for (const name of names) {
    const bytes = readFileSync(new URL(name, DIST));
    // Only the quick build has function names. It stands in for the published one, and counts as all that may weigh.
    const isQuickBuild =
      name.endsWith(".wasm") && WebAssembly.Module.customSections(new WebAssembly.Module(bytes), "name").length > 0;
    total += isQuickBuild ? PUBLISHED_WASM_BYTES : gzipSync(bytes).length;
  }
  expect(total).toBeLessThanOrEqual(FIRST_LOAD_BYTES);
});

test("the tests notice an error that is thrown or logged", async ({ app, page, uncaught }) => {
  await app.open();
  await page.evaluate(() => {
    console.error(new Error("logged"));
    Promise.reject(new Error("rejected"));
    setTimeout(() => {
      throw new Error("thrown");
    });
  });
  await expect.poll(() => uncaught.length).toBe(3);
  uncaught.length = 0;
});

test("a checker that does not load says so, and Reload tries again", async ({ app, page, host }) => {
  host.alter = (name, body) => (name.endsWith(".wasm") ? undefined : body);
  await page.goto(host.url);
  await expect(app.headline).toHaveText("The checker did not load");
  await expect(app.verdict).toContainText("404");

  host.alter = (name, body) => (name.endsWith(".wasm") ? body.subarray(0, 1000) : body);
  await app.button("Reload").click();
  await expect(app.verdict).toContainText("WebAssembly.compile");

  host.alter = (_, body) => body;
  await app.button("Reload").click();
  await expect(app.headline).toHaveText(/will be refused/);
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("a second visit gets the newest page, and works without the host", async ({ app, page, host }) => {
    await app.open();
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));

    host.alter = (name, body) => (name === "index.html" ? String(body).replace("<title>", "<title>New ") : body);
    await app.open();
    await expect(page).toHaveTitle(/^New /);

    host.stop();
    await app.open("?offline");
    await app.write(configMap("offline"));
    await expect(app.headline).toHaveText(/^Applies on/);
  });

  for (const [title, trouble] of [
    ["answers 503", (response) => response.writeHead(503).end("Down")],
    ["hangs", () => {}],
    ["hangs halfway", (response) => response.writeHead(200, { "content-type": "text/html" }).write("<p>".repeat(999))],
  ]) {
    test(`the stored page is used when the host ${title}`, async ({ app, page, host }) => {
      await app.open();
      await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
      host.trouble = trouble;
      await app.open("?again");
      await expect(app.headline).toHaveText(/will be refused/);
    });
  }
});
