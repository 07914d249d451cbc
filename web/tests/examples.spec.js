import { rules } from "kubefit";
import { expect, test } from "./support.js";

const EXAMPLES = [
  ["Removed API", "2 of 2 objects will be refused on 1.22", ["api-removed", "crd-refused"]],
  ["Too new for the cluster", "2 of 2 objects will be refused on 1.5", ["field-too-new", "api-too-new"]],
  ["CRD in the same apply", "1 of 2 objects will be refused on 1.34", ["crd-not-established"]],
  ["Webhook not ready", "1 of 5 objects will be refused on 1.34", ["webhook-not-ready"]],
  ["Refused update", "2 of 2 objects will be refused on 1.34", ["field-immutable", "field-immutable"]],
  ["Dry run blocked", "Applies on 1.18, with 2 warnings", ["api-deprecated", "webhook-blocks-dry-run"]],
  ["From an error", "This error has 2 causes", ["api-removed", "crd-missing"]],
];

test("a visit starts with an example, and one click shows each other failure", async ({ app }) => {
  await app.open();
  await expect(app.headline).toHaveText(/^2 of 4 objects will be refused/);
  // The examples must fail whatever the user chose before.
  await app.applier.selectOption("Flux");
  for (const [title, headline, ruleNames] of EXAMPLES) {
    await app.button(title).click();
    await expect(app.headline).toHaveText(headline);
    await expect(app.findings.locator(".rule-name:visible")).toHaveText(ruleNames);
  }
});

test("every rule can be found and read", async ({ app, page }) => {
  await app.open();
  await app.tab("Rules").click();
  await expect(app.results.locator("summary > code")).toHaveText(rules().map(({ name }) => name));

  await page.getByRole("searchbox").fill("no longer serves this kind");
  await app.results.getByText("api-removed", { exact: true }).click();
  await expect(app.results.getByRole("figure").first()).toContainText("apiVersion: policy/v1beta1");
  await expect(app.results.getByText("key-duplicate")).toBeHidden();
});
