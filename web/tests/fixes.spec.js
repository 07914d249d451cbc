import { budget, configMap, expect, expectAccessible, manifest, test } from "./support.js";

test("one fix is shown as a diff first, and the editor can undo it", async ({ app, page }) => {
  await app.open();
  await app.choose({ "a.yaml": `# 🦀\n${budget("one")}---\n${budget("two")}`.replaceAll("\n", "\r\n") });
  await expect(app.headline).toHaveText(/^2 of 2/);

  await app.button("Fix…").last().click();
  await expect(app.dialog.getByRole("deletion")).toHaveText(["- apiVersion: policy/v1beta1"]);
  await expect(app.dialog.getByRole("insertion")).toHaveText(["+ apiVersion: policy/v1"]);
  await app.button("Cancel").click();
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(2);

  await app.button("Fix…").last().click();
  await app.button("Apply").click();
  await expect(app.headline).toHaveText(/^1 of 2/);
  const fixed = `# 🦀\n${budget("one")}---\n${budget("two").replace("v1beta1", "v1")}`;
  expect(String((await app.download("Download")).bytes)).toBe(fixed.replaceAll("\n", "\r\n"));

  await app.editor.press("ControlOrMeta+z");
  await expect(app.headline).toHaveText(/^2 of 2/);
});

test("all fixes are made at once, across files, and undone at once", async ({ app }) => {
  await app.open();
  await app.choose({ "a.yaml": budget("one"), "b.yaml": budget("two") });
  await expect(app.headline).toHaveText(/^2 of 2/);
  await app.button("Fix all…").click();
  await expect(app.dialog.getByRole("figure")).toContainText(["a.yaml", "b.yaml"]);
  await app.button("Apply").click();
  await expect(app.headline).toHaveText(/^Applies on/);

  await app.button("Undo").click();
  await expect(app.headline).toHaveText(/^2 of 2/);
});

test("an unsafe fix is marked, and made only on request", async ({ app }) => {
  await app.open();
  await app.button("Dry run blocked").click();
  await expect(app.button("Unsafe fix…").first()).toBeVisible();
  await app.settle();
  await app.button("Fix all…").click();
  const choice = app.dialog.getByLabel("Include unsafe fixes");
  await expect(choice).not.toBeChecked();
  await expect(app.dialog).not.toContainText("sideEffects");

  await choice.check();
  await expect(app.dialog.getByText("unsafe", { exact: true }).first()).toBeVisible();
  await expect(app.dialog.getByRole("insertion").filter({ hasText: "sideEffects" })).toBeVisible();
  await expectAccessible(app);
  await app.button("Apply").click();
  await expect(app.headline).toHaveText("Applies on 1.18");
});

test("one fix takes the references to its object along, and leaves other findings alone", async ({ app }) => {
  const pods = "  template:\n    metadata: {labels: {app: web}}\n    spec: {containers: [{name: web, image: web}]}\n";
  const target = "  scaleTargetRef: {apiVersion: apps/v1beta2, kind: Deployment, name: web}\n";
  await app.open();
  await app.choose({
    "a.yaml": manifest("apps/v1beta2", "Deployment", "web", `spec:\n  selector: {matchLabels: {app: web}}\n${pods}`),
    "b.yaml": manifest("autoscaling/v1", "HorizontalPodAutoscaler", "web", `spec:\n  maxReplicas: 2\n${target}`),
    "c.yaml": budget("web"),
  });
  await app.findings.filter({ hasText: "a.yaml:1" }).getByRole("button", { name: "Fix…" }).first().click();
  await expect(app.dialog.locator("figcaption")).toHaveText(["a.yaml", "b.yaml"]);
  await app.button("Apply").click();
  await expect(app.findings).toHaveText([/c\.yaml:1/]);
});

test("a fix that fails the proof says why, and cannot be applied", async ({ app }) => {
  await app.open();
  await app.choose({ "a.yaml": manifest("v1", "Secret", "NOT_VALID") + configMap("web") });
  await app.findings.filter({ hasText: "separator-missing" }).getByRole("button", { name: /fix…$/i }).click();
  await expect(app.dialog.getByRole("alert")).toContainText(/cannot be fixed here.*afterwards/);
  await expect(app.button("Apply")).toBeDisabled();
});
