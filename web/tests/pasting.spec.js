import { configMap, expect, test } from "./support.js";

const MINE = configMap("mine");

test("a broken manifest replaces the example, wherever the focus is", async ({ app }) => {
  await app.open();
  for (const text of [
    MINE.replace("apiVersion", "apiversion"),
    MINE.replace("kind", "Kind"),
    MINE.replace("apiVersion", "apiVerison"),
    `# Indented\n---\n${MINE.replace(/^(?=.)/gm, "    ")}`,
    '{"apiVersion": "v1", "Kind": "ConfigMap", "metadata": {"name": "mine"}}',
  ]) {
    for (const place of [app.editor, app.tab("Findings")]) {
      await place.focus();
      await app.paste(text);
      expect(await app.downloadText()).toBe(text);
      await app.button("Undo").click();
    }
  }
});

test("a second manifest becomes a file of its own, unless it is put between documents", async ({ app, page }) => {
  await app.open();
  await app.paste(configMap("first"));
  await app.paste(configMap("second"));
  await app.editor.press("ControlOrMeta+End");
  await app.paste(configMap("third"));
  await expect(app.lastChange).toHaveText("Pasted as manifest_3.yaml.");

  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("---\n");
  await app.paste(configMap("fourth"));
  await app.paste(`---\n${configMap("fifth")}`);
  expect(Object.values(await app.downloadAll()).map(String)).toEqual([
    configMap("first"),
    configMap("second"),
    ["third", "fourth", "fifth"].map((name) => configMap(name)).join("---\n"),
  ]);
});

test("a part of a manifest goes to the cursor", async ({ app }) => {
  const reference = "apiVersion: apps/v1\nkind: Deployment\nname: web\n";
  await app.open();
  const example = await app.downloadText();
  await app.editor.focus();
  await app.paste(reference);
  expect(await app.downloadText()).toBe(reference + example);
});
