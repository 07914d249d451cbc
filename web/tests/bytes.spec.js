/** A download differs from what came in only by the edits. */

import { budget, configMap, crlf, expect, test } from "./support.js";

const SAVED = {
  "crlf.yaml": (text) => Buffer.from(crlf(text)),
  "latin-1.yaml": (text) => Buffer.from(text, "latin1"),
  "marked-latin-1.yaml": (text) => Buffer.from(`\xef\xbb\xbf${text}`, "latin1"),
  "marked.yaml": (text) => Buffer.from(`\ufeff${text}`),
  "one-crlf.yaml": (text) => Buffer.from(text.replace("metadata:\n", "metadata:\r\n")),
  "utf-16be.yaml": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "utf-16le.yaml": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
};

function savedAs(change) {
  const text = (name) => change(`# Größe, café\n${budget(name.replace(".yaml", ""))}# crème`);
  return Object.fromEntries(Object.entries(SAVED).map(([name, save]) => [name, save(text(name))]));
}

test("files keep their encoding, mark and line ends, through typing and fixes", async ({ app, page }) => {
  const opened = savedAs((text) => text);
  await app.open();
  await app.choose(opened);
  expect(await app.downloadAll()).toEqual(opened);

  for (const name of Object.keys(SAVED)) {
    await app.files.getByText(name, { exact: true }).click();
    await app.editor.press("End");
    await page.keyboard.type(" au lait\n# new");
  }
  const typed = (text) => text.replace("café", "café au lait\n# new");
  expect(await app.downloadAll()).toEqual(savedAs(typed));

  await app.settle();
  await app.button("Fix all…").click();
  await app.button("Apply").click();
  expect(await app.downloadAll()).toEqual(savedAs((text) => typed(text).replace("v1beta1", "v1")));
});

test("pasted text keeps its line ends", async ({ app }) => {
  const mixed = crlf(configMap("mixed")).replace("\r\n", "\n");
  await app.open();
  await app.paste(crlf(configMap("windows")));
  expect(await app.downloadText()).toBe(crlf(configMap("windows")));

  await app.editor.press("ControlOrMeta+a");
  await app.paste(mixed);
  expect(await app.downloadText()).toBe(mixed);
  await app.editor.press("ControlOrMeta+End");
  await app.paste("data:\n  a: b\n");
  expect(await app.downloadText()).toBe(mixed + crlf("data:\n  a: b\n"));
});

test("the page says when bytes cannot be kept", async ({ app, page }) => {
  await app.open();
  await app.choose({ "a.yaml": Buffer.from(`# café\n# crème\n${configMap("a")}`, "latin1") });
  await expect(page.getByText("This file is not valid UTF-8")).toBeVisible();
  await app.editor.press("End");
  await page.keyboard.type("s");
  await app.button("Download").click();
  await expect(app.dialog.getByRole("alert")).toContainText("Some characters of a.yaml will be lost");
  const { bytes } = await app.download("Download anyway");
  expect(bytes.toString("latin1")).toBe(`# caf\xef\xbf\xbds\n# crème\n${configMap("a")}`);
});
