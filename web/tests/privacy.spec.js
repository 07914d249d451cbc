import { App } from "./app.js";
import { startHost } from "./host.js";
import { configMap, expect, manifest, test } from "./support.js";

test("the policy keeps the page and its workers from any other host", async ({ page, host }) => {
  const other = await startHost();
  await new App(page, host.url).open();
  const reach = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "blocked",
    );
  expect(page.workers()).not.toEqual([]);
  for (const place of [page, ...page.workers()]) {
    expect(await place.evaluate(reach, host.url)).toBe("reached");
    expect(await place.evaluate(reach, other.url)).toBe("blocked");
  }
  other.stop();
  expect(other.requests).toEqual([]);
});

test("manifests are neither sent nor stored, and leaving asks first", async ({ app, page, host, context }) => {
  await app.open();
  await app.write(manifest("v1", "Secret", "password"));
  await app.release.selectOption("1.30");
  await expect(app.headline).toHaveText("Applies on 1.30");
  expect(host.requests.filter((path) => !/\/(assets\/[\w.-]+)?$/.test(path))).toEqual([]);

  const { cookies, origins } = await context.storageState({ indexedDB: true });
  expect(cookies).toEqual([]);
  expect(origins).toEqual([
    {
      origin: new URL(host.url).origin,
      localStorage: [{ name: "kubefit", value: '{"version":1,"kubernetes":"1.30"}' }],
      indexedDB: [],
    },
  ]);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);

  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).accept();
});

test("text is never markup", async ({ app, page }) => {
  const markup = "<u id=mark>hi";
  await app.open();
  await app.choose({ [`${markup}.yaml`]: configMap(`"${markup}"`, `"${markup}": 1\n`), "b.yaml": configMap("b") });
  await expect(app.results.getByRole("heading", { level: 3 })).toHaveText([`ConfigMap ${markup}`]);
  await expect(app.findings.filter({ hasText: "field-unknown" }).locator("code").first()).toHaveText(markup);
  await app.settle();

  await page.locator(".cm-lintRange-error").last().hover();
  await expect(page.locator(".cm-tooltip")).toContainText(markup);
  await expect(page.locator("#mark")).toHaveCount(0);
  await app.cell("1.30").hover();
  await expect(page.getByRole("tooltip")).toContainText(markup);
  await expect(page.locator("#mark")).toHaveCount(0);
});
