import { CRD, configMap, expect, test, WIDGET } from "./support.js";

test("findings follow the typing, underlined and grouped by object", async ({ app, page }) => {
  await app.open();
  await app.release.selectOption("1.34");
  await app.write(`${configMap("first", "# 🦀\n")}---\n${configMap("second")}`);
  await expect(app.headline).toHaveText("Applies on 1.34");

  await page.keyboard.type("dat: 1\nimmutable: 7");
  await expect(app.headline).toHaveText("1 of 2 objects will be refused on 1.34");
  await expect(page.locator(".cm-lintRange-error")).toHaveText(["dat", "7"]);
  await expect(app.results.getByRole("heading", { level: 3 })).toHaveText(["ConfigMap second"]);
  await expect(app.findings).toContainText(["field-unknown", "value-wrong-type"]);

  await app.button("field-unknown").click();
  await expect(app.findings.first().getByRole("figure").first()).toContainText("Reported");
  await page.locator(".cm-lintRange-error").first().hover();
  await expect(page.locator(".cm-tooltip")).toContainText("field-unknown");
});

test("a click goes to a finding, or to its cause in another file", async ({ app }) => {
  await app.open();
  await app.button("Webhook not ready").click();
  await app.findings.getByRole("button", { name: /^The webhook/ }).click();
  await expect(app.editor).toHaveAccessibleName("Text of 01-controller.yaml");
  await expect.poll(() => app.selectedText()).toBe("guard.example.com");

  await app.findings.click({ position: { x: 80, y: 14 } });
  await expect(app.editor).toHaveAccessibleName("Text of 02-site.yaml");
  await expect(app.editor).toBeFocused();
  await expect.poll(() => app.selectedText()).toBe("Ingress");
});

test("a pasted manifest replaces the example and its settings", async ({ app }) => {
  await app.open();
  await app.release.selectOption("1.30");
  await app.button("Too new for the cluster").click();
  await app.editor.focus();
  await app.paste(configMap("mine"));
  await expect(app.verdict).toContainText("Applies on 1.301 object");

  await app.button("Removed API").click();
  await expect(app.editor).not.toContainText("mine");
  await app.button("Undo").click();
  await expect(app.editor).toContainText("mine");
});

test("the verdict says what was not checked, and what is installed counts", async ({ app }) => {
  await app.open();
  await app.release.selectOption("1.34");
  await app.write(WIDGET);
  await expect(app.headline).toHaveText("Applies on 1.34, as far as could be checked");
  await expect(app.verdict).toContainText("not checked");

  await app.tab("Installed").click();
  await app.write(CRD);
  await expect(app.headline).toHaveText("Applies on 1.34");
});

test("the applier and the cluster's settings change the verdict", async ({ app, page }) => {
  await app.open();
  await app.release.selectOption("1.34");
  await app.write(`${CRD}---\n${WIDGET}`);
  await expect(app.findings).toContainText(["crd-not-established"]);
  await app.applier.selectOption("Flux");
  await expect(app.headline).toHaveText("Applies on 1.34, with 1 warning");
  await expect(app.findings).toContainText(["namespace-unset"]);

  await app.write(configMap("lost"));
  await app.button("Cluster: Defaults").click();
  await page.getByLabel("The cluster is fresh").check();
  await page.getByRole("textbox", { name: "Namespace" }).fill("shop");
  await app.button("Save").click();
  await expect(app.findings).toContainText(["namespace-missing"]);
  await expect(app.headline).toHaveText("1 of 1 object will be refused on 1.34");
});

test("empty and broken text get a plain verdict", async ({ app }) => {
  await app.open();
  await app.button("Clear").click();
  await expect(app.headline).toHaveText("Will it apply?");
  await expect(app.findings).toHaveCount(0);
  await app.write("kind: [");
  await expect(app.headline).toHaveText(/^This will be refused on/);
  await expect(app.findings).toContainText(["syntax-invalid"]);
  await expect(app.verdict).toContainText("1 thing not checked");
});

test("many findings come a page at a time, and can be narrowed to one rule", async ({ app }) => {
  await app.open();
  const unknown = Array.from({ length: 60 }, (_, index) => configMap(`map-${index}`, "dat: {}\n"));
  await app.choose({ "many.yaml": [...unknown, configMap("last", "immutable: 7\n")].join("---\n") });
  await expect(app.findings).toHaveCount(50);
  await app.button("Show more").click();
  await expect(app.findings).toHaveCount(61);
  await app.button("value-wrong-type 1").click();
  await expect(app.findings).toHaveCount(1);
});

test("typing goes on while a 5 MB bundle is checked", async ({ app, page }) => {
  await page.addInitScript(() => {
    WebAssembly.instantiate = WebAssembly.Instance = () => {
      throw new Error("the checker ran on the main thread");
    };
  });
  await app.open();
  const data = `data:\n${Array.from({ length: 100 }, (_, index) => `  key${index}: ${"x".repeat(90)}\n`).join("")}`;
  const bundle = Array.from({ length: 500 }, (_, index) => configMap(`map-${index}`, data)).join("---\n");
  expect(bundle.length).toBeGreaterThan(5e6);

  const release = await app.hold("check", "versions");
  await app.choose({ "large.yaml": bundle });
  await app.editor.pressSequentially("dat: 1\n");
  await expect(app.editor).toContainText("dat: 1apiVersion");
  await expect(app.verdict).toHaveAttribute("aria-busy", "true");

  await release();
  await expect(app.headline).toHaveText(/^1 of 500 objects will be refused/);
});
