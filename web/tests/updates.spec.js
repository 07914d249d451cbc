import { configMap, expect, manifest, test } from "./support.js";

const frozen = (mode) => manifest("v1", "ConfigMap", "settings", `immutable: true\ndata:\n  mode: ${mode}\n`);

test("a manifest is checked as an update of the previous version", async ({ app }) => {
  await app.open();
  await app.choose({ "app.yaml": frozen("fast") });
  await expect(app.headline).toHaveText(/^Applies/);

  await app.tab("Previous").click();
  await app.write(frozen("safe"));
  await expect(app.findings).toHaveCount(1);
  await expect(app.findings).toContainText("cannot change from safe to fast");

  await app.write(frozen("fast"));
  await expect(app.headline).toHaveText(/^Applies/);
});

test("an example's previous version leaves with it, but the user's own stays", async ({ app }) => {
  await app.open();
  await app.button("Refused update").click();
  await expect(app.tab("Previous")).toHaveText("Previous 1");
  await app.choose({ "mine.yaml": configMap("mine") });
  await expect(app.tab("Previous")).toHaveText("Previous");

  await app.button("Removed API").click();
  await app.tab("Previous").click();
  await app.write(frozen("safe"));
  await app.tab("Manifests").click();
  await app.choose({ "app.yaml": frozen("fast") });
  await expect(app.findings.locator(".rule-name")).toHaveText(["field-immutable"]);
});
