import { expect, expectAccessible, test } from "./support.js";

for (const [title, options] of [
  ["light and wide", { colorScheme: "light" }],
  ["dark, on a phone", { colorScheme: "dark", viewport: { width: 360, height: 740 } }],
]) {
  test.describe(title, () => {
    test.use(options);

    test("axe finds nothing serious in any view", async ({ app }) => {
      await app.open();
      await app.button("Removed API").click();
      await app.button("crd-refused").click();
      await expectAccessible(app);

      await app.button("Webhook not ready").click();
      await app.tab("Plan").click();
      await expectAccessible(app);

      await app.tab("Rules").click();
      await app.page.getByRole("searchbox").fill("webhook");
      await app.button("Clear").click();
      await expectAccessible(app);

      await app.button("Cluster: Defaults").click();
      await expectAccessible(app);
    });
  });
}

test("the keyboard reaches everything, and the editor does not trap it", async ({ app, page }) => {
  async function tabTo(target) {
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) break;
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  }
  await app.open();
  await tabTo(app.button("Share"));
  await page.keyboard.press("Enter");
  await expect(app.dialog).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.button("Share")).toBeFocused();

  await tabTo(app.strip.getByRole("radio", { checked: true }));
  await page.keyboard.press("ArrowLeft");
  await expect(app.strip.getByRole("radio", { checked: true })).toHaveAccessibleDescription(/was removed in/);
  await app.settle();

  await tabTo(app.editor);
  await tabTo(app.tab("Findings"));
  await page.keyboard.press("ArrowRight");
  await expect(app.tab("Plan")).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Home");

  await tabTo(app.button("shop.yaml:15"));
  await page.keyboard.press("Enter");
  await expect.poll(() => app.selectedText()).toBe("policy/v1beta1");
});

test("the theme follows the system until it is switched", async ({ app, page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await app.open();
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(background).not.toBe(light);
  await app.button("Switch between light and dark").click();
  await expect.poll(background).toBe(light);
});
