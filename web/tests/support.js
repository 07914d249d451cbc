import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { App } from "./app.js";
import { startHost } from "./host.js";

export { expect };

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async host({}, use) {
    const host = await startHost();
    await use(host);
    host.stop();
  },

  /** Fails any test in which the page throws, or asks another host for anything. */
  async app({ context, page, host }, use) {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(host.url) && !/^(blob|data):/.test(url)) faults.push(`a request to ${url}`);
    });
    await use(new App(page, host.url));
    expect(faults).toEqual([]);
  },
});

export function manifest(apiVersion, kind, name, rest = "") {
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${rest}`;
}

export function configMap(name, rest) {
  return manifest("v1", "ConfigMap", name, rest);
}

/** No serious finding of axe, and nothing wider than the window. */
export async function expectAccessible(app) {
  await app.settle();
  const { violations } = await new AxeBuilder({ page: app.page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
  expect(
    await app.page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
    "sideways scrolling",
  ).toBeLessThanOrEqual(0);
}
