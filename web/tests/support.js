import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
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

  /** Fails any test in which a page throws. CodeMirror catches what its handlers throw, and logs it. */
  uncaught: [
    async ({ context }, use) => {
      const errors = [];
      context.on("weberror", (thrown) => errors.push(thrown.error().message));
      context.on("console", (message) => {
        // What the browser itself logs, such as a failed request, has no arguments.
        if (message.type() === "error" && message.args().length > 0) errors.push(message.text());
      });
      await use(errors);
      expect(errors, "uncaught errors").toEqual([]);
    },
    { auto: true },
  ],

  /** Fails any test in which the page asks another host for anything. */
  async app({ context, page, host }, use) {
    const foreign = [];
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(host.url) && !/^(blob|data):/.test(url)) foreign.push(url);
    });
    await use(new App(page, host.url));
    expect(foreign, "requests to other hosts").toEqual([]);
  },
});

export function manifest(apiVersion, kind, name, rest = "") {
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${rest}`;
}

export function configMap(name, rest) {
  return manifest("v1", "ConfigMap", name, rest);
}

export function budget(name) {
  return manifest(
    "policy/v1beta1",
    "PodDisruptionBudget",
    name,
    "spec:\n  selector: {matchLabels: {app: web}} # kept\n",
  );
}

const widgets = readFileSync(new URL("../src/examples/crd-in-same-apply/widgets.yaml", import.meta.url), "utf8");
export const [CRD] = widgets.split("---");
export const WIDGET = manifest("example.com/v1", "Widget", "sample");

export function crlf(text) {
  return text.replaceAll("\n", "\r\n");
}

/** The fragment of a share link that holds this JSON. */
export function packed(json) {
  return `#v1.${deflateSync(json).toString("base64url")}`;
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
