import { budget, configMap, expect, expectAccessible, test } from "./support.js";

test.describe("on a laptop", () => {
  test.use({ viewport: { width: 1280, height: 800 } });

  test("the last change covers no finding", async ({ app }) => {
    await app.open();
    await app.choose({ "a.yaml": ["a", "b", "c", "d", "e"].map(budget).join("---\n") });
    await expect(app.findings).toHaveCount(5);
    const [notice, results] = [await app.lastChange.boundingBox(), await app.results.boundingBox()];
    expect(notice.x + notice.width).toBeLessThanOrEqual(results.x);
  });

  test("the focus goes on to where the work is", async ({ app }) => {
    await app.open();
    await app.choose({ "a.yaml": budget("a") });
    await expect(app.findings).toHaveCount(1);
    await app.button("Fix…").click();
    await app.button("Apply").click();
    await expect(app.tab("Findings")).toBeFocused();

    await app.button("New file").click();
    await expect(app.editor).toBeFocused();
    await app.button("Remove file").click();
    await expect(app.tab("Manifests")).toBeFocused();
  });
});

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true });

  for (const size of ["100%", "200%"]) {
    test(`the strip and all else fit, with text at ${size}`, async ({ app, page }) => {
      await app.open();
      await page.addStyleTag({ content: `html { font-size: ${size} }` });
      await app.button("Removed API").click();
      await expectAccessible(app);
      const spills = (element) => element.scrollWidth > element.clientWidth;
      expect(await app.strip.evaluate(spills)).toBe(false);
      for (const pane of await page.locator(".pane").all()) expect(await pane.evaluate(spills)).toBe(false);
      expect(await app.cell("1.30").evaluate(spills)).toBe(false);
    });
  }

  test("a tap on a release explains it, until the next tap", async ({ app, page }) => {
    await app.open();
    await app.cell("1.30").tap();
    await expect(app.release).toHaveValue("1.30");
    await expect(page.getByRole("tooltip")).toContainText("was removed in");
    await app.headline.tap();
    await expect(page.getByRole("tooltip")).toBeHidden();
  });

  test("the findings are a tap from the verdict, and on one screen with the editor", async ({ app }) => {
    await app.open();
    await app.write(configMap("Bad", "# padding\n".repeat(50)));
    await app.button("See 1 finding").tap();
    await expect(app.findings).toBeInViewport({ ratio: 0.9 });
    await app.tab("Manifests").evaluate((tab) => tab.scrollIntoView());
    await expect(app.findings).toBeInViewport({ ratio: 0.5 });
  });
});
