import { readFileSync } from "node:fs";
import { App } from "./app.js";
import { configMap, expect, manifest, packed, test } from "./support.js";

// Samples of released formats. They must open for ever, so never regenerate them.
const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), "utf8").trim();

test("a link is made on request, and brings back files and settings", async ({ app, page, host }) => {
  await app.open();
  await app.choose({ "a.yaml": configMap("größe"), "b.yaml": configMap("b") });
  await app.release.selectOption("1.20");
  await app.button("Share").click();
  const link = await app.dialog.getByRole("textbox", { name: "Link" }).inputValue();
  expect(link.startsWith(`${host.url}#v1.`)).toBe(true);
  expect(page.url()).toBe(host.url);

  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await app.open(new URL(link).hash);
  expect(await app.fileNames()).toEqual(["a.yaml", "b.yaml"]);
  await expect(app.editor).toContainText("größe");
  await expect(app.release).toHaveValue("1.20");

  await app.editor.press("#");
  await expect(page).toHaveURL(host.url);
});

test("a link with a Secret is made only after a warning", async ({ app }) => {
  await app.open();
  await app.tab("Installed").click();
  const whole = manifest("v1", "Secret", "password", "data:\n  key: aHVudGVyMg==\n");
  for (const secret of [
    whole,
    '{"apiVersion":"v1","kind":"Secret"',
    whole.replace("Secret", "secret"),
    whole.replace("kind", "Kind"),
    whole.replace("Secret", "“Secret”"),
    whole.replace("kind: Secret", "type: Opaque"),
  ]) {
    await app.write(secret);
    await app.button("Share").click();
    await expect(app.dialog.getByRole("alert")).toContainText("Secret in installed.yaml");
    await expect(app.dialog.getByRole("textbox")).toBeHidden();
    await app.button("Make the link anyway").click();
    await expect(app.dialog.getByRole("textbox")).toHaveValue(/#v1\./);
    await expect(app.dialog.getByRole("textbox")).toBeFocused();
    await app.button("Close").click();
  }
});

test("a link of version 1 opens", async ({ app }) => {
  await app.open(sample("link-v1.txt"));
  expect(await app.fileNames()).toEqual(["app/widget.yaml", "app/budget.yaml"]);
  await expect(app.editor).toContainText("# Größe 🦀");
  await expect(app.headline).toHaveText("2 of 2 objects will be refused on 1.29");
  await expect(app.applier).toHaveValue("helm3");
  await expect(app.button("Cluster: File by file · Fresh · -n shop · 1 gate · 1 API")).toBeVisible();
  await app.tab("Installed").click();
  await expect(app.editor).toContainText("kind: Namespace");
});

test("a link of version 2 opens, and a new link keeps its previous version", async ({ app, page }) => {
  await app.open(sample("link-v2.txt"));
  await expect(app.findings.locator(".rule-name")).toHaveText(["field-immutable"]);
  await app.button("Share").click();
  const { hash } = new URL(await app.dialog.getByRole("textbox", { name: "Link" }).inputValue());
  expect(hash).toMatch(/^#v2\./);

  await page.goto("about:blank");
  await app.open(hash);
  await app.tab("Previous").click();
  await expect(app.editor).toContainText("mode: safe");
});

test("punctuation after a link does no harm", async ({ app, page }) => {
  for (const ending of [".", ")", ").", "%3E,"]) {
    await page.goto("about:blank");
    await app.open(sample("link-v1.txt") + ending);
    await expect(app.editor).toContainText("# Größe 🦀");
  }
});

test("any change takes the link out of the address, and then leaving asks first", async ({ app, page }) => {
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
  for (const change of [() => app.release.selectOption("1.30"), () => app.button("Move file later").click()]) {
    await page.goto("about:blank");
    await app.open(sample("link-v1.txt"));
    await app.tab("Installed").click();
    await app.tab("Manifests").click();
    await page.reload();
    await expect(app.editor).toContainText("# Größe 🦀");
    expect(asked).toEqual([]);

    await change();
    await expect(page).toHaveURL(app.url);
    await page.reload();
    await expect(app.editor).toContainText("kind: Ingress");
    expect(asked.splice(0)).toEqual(["beforeunload"]);
  }
});

test("a refused clipboard is reported in the dialog", async ({ app, page }) => {
  await app.open();
  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
  });
  await app.button("Share").click();
  await app.button("Copy link").click();
  await expect(app.dialog.getByRole("alert")).toContainText("clipboard");
});

test("a second tab keeps what the first has saved", async ({ app, context }) => {
  const second = new App(await context.newPage(), app.url);
  await second.open();
  await app.open();
  await app.release.selectOption("1.30");
  await app.applier.selectOption("Flux");
  await second.button("Switch between light and dark").click();
  await second.open();
  await expect(second.release).toHaveValue("1.30");
  await expect(second.applier).toHaveValue("flux");
  await expect(second.page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("a link that cannot be opened says why, and costs no work", async ({ app, page }) => {
  const link = sample("link-v1.txt");
  await app.open(link.slice(0, -20));
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
  await expect(app.headline).toHaveText("Will it apply?");

  await app.write(configMap("mine"));
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(page).toHaveURL(app.url);
  for (const [fragment, message] of [
    ["#v1.%%%", "damaged"],
    ["#v1", "damaged"],
    ["#v", "damaged"],
    [packed('{"files":[{"name":1}],"installed":[],"settings":{}}'), "damaged"],
    [packed(`{"files":[],"installed":[],"settings":{}}${" ".repeat(65 << 20)}`), "damaged"],
    [link.replace("#v1.", "#v3."), "a newer kubefit"],
  ]) {
    await page.evaluate((hash) => location.assign(hash), fragment);
    await expect(page.getByRole("alert")).toContainText(message);
    await app.button("Dismiss").click();
    await expect(app.headline).toBeFocused();
  }
  await expect(app.editor).toContainText("mine");
});

test("preferences of version 1 are read, and damaged ones are not", async ({ app, page }) => {
  async function revisitWith(stored) {
    await page.evaluate((text) => localStorage.setItem("kubefit", text), stored);
    await app.open();
  }
  await app.open();
  await revisitWith(sample("preferences-v1.json"));
  await expect(app.release).toHaveValue("1.21");
  await expect(app.applier).toHaveValue("argocd");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await revisitWith('{"version":1,"appl');
  await expect(app.applier).toHaveValue("kubectl");
});
