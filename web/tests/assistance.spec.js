import { CRD, expect, test, WIDGET } from "./support.js";

test("a kind is completed with its version and required fields, and a field has a description", async ({
  app,
  page,
}) => {
  await app.open();
  await app.release.selectOption("1.20");
  await app.write("# 🦀\n");
  await page.keyboard.type("CronJ");
  await page.getByRole("option", { name: /^CronJob/ }).click();
  await page.keyboard.type("nightly");
  expect(await app.downloadText()).toMatch(
    /^# 🦀\napiVersion: batch\/v1beta1\nkind: CronJob\nmetadata:\n {2}name: nightly\nspec:/,
  );

  await app.editor.getByText("schedule", { exact: true }).hover();
  await expect(page.locator(".editor-description")).toContainText("Type: string. Required.");
});

test("completion knows the CRDs in the other files", async ({ app, page }) => {
  await app.open();
  await app.choose({ "a.yaml": WIDGET, "b.yaml": CRD });
  await app.files.getByText("a.yaml").click();
  await app.write("kind: Widg");
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("option", { name: /^Widget/ })).toBeVisible();
});
