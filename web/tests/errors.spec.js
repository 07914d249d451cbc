import { budget, expect, expectAccessible, test } from "./support.js";

const ERROR = 'unable to recognize "a.yaml": no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"';

test("a pasted error is explained, and then found in a pasted manifest", async ({ app }) => {
  await app.open();
  for (const place of [app.editor, app.tab("Findings")]) {
    await place.focus();
    await app.paste(ERROR);
    await expect(app.lastChange).toHaveText("Pasted as error.log.");
    await expect(app.headline).toHaveText("This error has 1 cause");
    expect(await app.downloadText()).toBe(ERROR);
    await app.button("Undo").click();
    await expect(app.headline).toHaveText(/^2 of 4 objects will be refused/);
  }
  await app.button("Redo").click();
  await expect(app.findings).toContainText(["was removed in Kubernetes 1.25"]);

  await app.paste(budget("web"));
  await expect(app.findings.locator(".place")).toHaveText(["manifest.yaml:1"]);
  await app.button("Fix…").click();
  await expect(app.page.getByRole("dialog")).toContainText("apiVersion: policy/v1");
});

test("an error that is not known gets no guess", async ({ app }) => {
  await app.open();
  await app.paste("Error: the moon is in the way");
  await expect(app.headline).toHaveText("This error is not recognised");
});

test("less likely causes can be opened", async ({ app }) => {
  await app.open();
  await app.button("From an error").click();
  await app.results.getByText("5 less likely causes").click();
  await expect(app.results.getByText("crd-not-established")).toBeVisible();
  await expectAccessible(app);
});

test("the search finds a rule by a message, and shows that message", async ({ app, page }) => {
  await app.open();
  await app.tab("Rules").click();
  await page.getByRole("searchbox").fill('admission webhook "guard.example.com" does not support dry run');
  await expect(app.results.locator("summary > code")).toHaveText(["webhook-blocks-dry-run"]);
  await app.results.locator("summary").click();
  await expect(app.results).toContainText('admission webhook "NAME" does not support dry run');
});
