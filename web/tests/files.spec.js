import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { configMap, expect, manifest, test } from "./support.js";

const NAMESPACE = manifest("v1", "Namespace", "shop");
const CONTENT = configMap("settings", "  namespace: shop\n");

function writeFolder(files) {
  const folder = test.info().outputPath("app");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

test("files form one bundle, in an order that buttons and dragging change", async ({ app }) => {
  await app.open();
  await app.choose({ "a.yaml": CONTENT, "b.yaml": NAMESPACE });
  await expect(app.findings).toContainText(["namespace-too-late"]);

  await app.button("Move file later").click();
  await expect(app.headline).toHaveText(/^Applies on/);
  expect(await app.fileNames()).toEqual(["b.yaml", "a.yaml"]);

  await app.files.getByText("a.yaml").dragTo(app.files.getByText("b.yaml"));
  await expect(app.findings).toContainText(["namespace-too-late"]);

  await app.button("Remove file").click();
  await expect(app.verdict).toContainText("1 object");
  await app.button("Undo").click();
  await expect.poll(() => app.fileNames()).toEqual(["a.yaml", "b.yaml"]);
});

test("a folder is read as kubectl reads it, whether dropped or chosen", async ({ app, page, context }) => {
  const files = { "z.json": "{}", "a-b.yaml": CONTENT, "a/ns.yml": NAMESPACE, "README.md": "# Hello" };
  const folder = writeFolder(files);
  const order = ["app/a/ns.yml", "app/a-b.yaml", "app/z.json"];
  await app.open();

  const browser = await context.newCDPSession(page);
  const drag = { x: 400, y: 500, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver"]) await browser.send("Input.dispatchDragEvent", { type, ...drag });
  await expect(page.getByText("Drop to add to the manifests")).toBeVisible();
  await browser.send("Input.dispatchDragEvent", { type: "drop", ...drag });
  await expect.poll(() => app.fileNames()).toEqual(order);

  await app.button("Clear").press("Enter");
  await expect(app.files).toBeHidden();
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(() => app.fileNames()).toEqual(order);

  await app.button("Clear").click();
  const chooser = page.waitForEvent("filechooser");
  await app.button("Open folder").click();
  await (await chooser).setFiles(folder);
  await expect.poll(() => app.fileNames()).toEqual(order);
});

test("a folder without manifests changes nothing", async ({ app, page }) => {
  await app.open();
  await page.locator("[webkitdirectory]").setInputFiles(writeFolder({ "README.md": "# Hello" }));
  await expect(page.getByRole("alert")).toContainText("The folder holds no .yaml, .yml or .json file");
  await expect(app.editor).toContainText("kind: Ingress");
});

test("files from Windows read like any other", async ({ app, page }) => {
  const text = (name) => configMap(name, "dat: {}\n").replaceAll("\n", "\r\n");
  await app.open();
  await app.choose({ "a.yaml": Buffer.from(`\ufeff${text("a")}`, "utf16le"), "b.yaml": `\ufeff${text("b")}` });
  await expect(app.findings).toContainText(["a.yaml:5", "b.yaml:5"]);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("dat");

  await app.choose({ "a.yaml": text("again") });
  await expect.poll(() => app.fileNames()).toEqual(["a.yaml", "b.yaml", "a_2.yaml"]);
  await expect(app.lastChange).toContainText("one is a_2.yaml");
});

test("a file can be renamed, and no name is changed unasked", async ({ app }) => {
  await app.open();
  await app.choose({ "installed.yaml": configMap("Bad"), "other.yaml": configMap("b") });
  await app.tab("Installed").click();
  await app.write(NAMESPACE);
  await expect(app.editor).toHaveAccessibleName("Text of installed.yaml");
  await app.button("installed.yaml:4").click();
  await expect.poll(() => app.selectedText()).toBe("Bad");

  for (const [name, objection] of [
    ["other.yaml", "has this name"],
    ["other.yaml/a.yaml", "has this name"],
    ["../a.yaml", "Write a name"],
    ["", "Write a name"],
  ]) {
    await app.rename(name);
    await expect(app.dialog.getByRole("alert")).toContainText(objection);
    await app.button("Close").click();
  }
  await app.rename("base/map.yaml");
  await expect(app.editor).toHaveAccessibleName("Text of base/map.yaml");
  await expect(app.findings).toContainText(["map.yaml:4"]);
  expect(Object.keys(await app.downloadAll())).toEqual(["base/map.yaml", "other.yaml"]);
  await app.button("Undo").click();
  await expect.poll(() => app.fileNames()).toEqual(["installed.yaml", "other.yaml"]);
});

test("a downloaded folder applies in the order that was checked", async ({ app }) => {
  await app.open();
  await app.choose({ "a.yaml": CONTENT, "b.txt": NAMESPACE });
  await app.button("Move file later").click();
  await expect(app.headline).toHaveText(/^Applies on/);

  await app.button("Download").click();
  await expect(app.dialog).toContainText("kubectl applies a folder by file name");
  expect(await app.downloadAll("Use these names")).toEqual({
    "01-b.txt.yaml": Buffer.from(NAMESPACE),
    "02-a.yaml": Buffer.from(CONTENT),
  });
  await app.button("Download").click();
  expect(Object.keys(await app.downloadAll("Keep my names"))).toEqual(["b.txt", "a.yaml"]);
});
