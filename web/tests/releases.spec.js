import { releases } from "kubefit";
import { expect, test } from "./support.js";

test("the strip shows every release, says what breaks on one, and selects it", async ({ app, page }) => {
  await app.open();
  await app.button("Removed API").click();
  await expect(app.verdict).toContainText("Fits 1.7 to 1.21");
  await expect(app.strip.locator("label")).toHaveText(releases());

  const outcomes = ["1.15: applies", "1.16: applies, with 1 warning", "1.22: refused, 2 errors"];
  const marks = new Set();
  for (const name of outcomes) {
    await expect(app.strip.getByRole("radio", { name, exact: true })).toBeAttached();
    marks.add(await app.cell(name.split(":")[0]).locator("path").getAttribute("d"));
  }
  expect(marks.size, "each outcome has a shape as well as a colour").toBe(3);

  await app.cell("1.30").hover();
  await expect(page.getByRole("tooltip")).toContainText("was removed in Kubernetes 1.22");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tooltip")).toBeHidden();

  await app.cell("1.21").click();
  await expect(app.headline).toHaveText("Applies on 1.21, with 1 warning");
  await expect(app.release).toHaveValue("1.21");
});
