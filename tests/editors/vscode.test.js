// The built .vsix, installed in code-server and used through Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { expect as hastyExpect } from "@playwright/test";
import { folderWith, launchBrowser, oldBudget, program, root } from "../support.js";
import { workspace } from "./workspace.js";

const PATIENCE_MS = 90_000;
const expect = hastyExpect.configure({ timeout: PATIENCE_MS });

const settings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "files.autoSave": "off",
  "extensions.autoCheckUpdates": false,
  "git.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
};

/** Starts an editor that has nothing but the extension, on loopback. Returns its address. */
async function startEditor(context) {
  const codeServer = program("code-server");
  const home = folderWith({ "data/User/settings.json": JSON.stringify(settings) });
  // conda-forge puts the Node that code-server needs beside it.
  const env = { PATH: `${dirname(codeServer)}${delimiter}${process.env.PATH}`, HOME: home, EXTENSIONS_GALLERY: "{}" };
  const data = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  execFileSync(codeServer, [...data, "--install-extension", join(root, "editors/vscode/kubefit.vsix")], { env });

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  const words = [...data, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"];
  const editor = spawn(codeServer, words, { env, detached: true, stdio: ["ignore", "pipe", 2] });
  context.after(async () => {
    // Its whole group, which has the extension host and the language server.
    process.kill(-editor.pid, "SIGKILL");
    await once(editor, "exit");
  });
  for await (const line of createInterface(editor.stdout)) {
    const address = line.match(/listening on (http\S+)/)?.[1];
    if (address) return address;
  }
  assert.fail("code-server ended before it listened");
}

test("VS Code shows the release and findings, fixes, jumps and completes", async (context) => {
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const address = await startEditor(context);
  const folder = folderWith(workspace);
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(`${address}?folder=${folder}`);

  await page.getByRole("treeitem", { name: "app.yaml" }).dblclick();
  const status = page.locator(".statusbar-item", { hasText: "Kubernetes" });
  await expect(status).toHaveText("Kubernetes 1.30");
  await expect(page.locator(".squiggly-error")).toHaveCount(1);
  await page.keyboard.press("F8");
  await expect(page.locator(".marker-widget")).toContainText("kubefit(api-removed)");

  // The editor drops a request for fixes if the cursor or the findings change meanwhile.
  await expect(async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+.");
    await expect(page.locator(".action-widget").first()).toContainText("Move to `policy/v1`", { timeout: 5000 });
  }).toPass({ timeout: PATIENCE_MS });
  await page.screenshot({ path: join(root, "target/vscode.png") });
  await page.keyboard.press("Enter");
  await expect(page.locator(".squiggly-error")).toHaveCount(0);
  await page.keyboard.press("Control+s");
  await expect.poll(() => readFileSync(join(folder, "app.yaml"), "utf8")).toBe(oldBudget.replace("v1beta1", "v1"));

  const open = async (folder, name) => {
    await page.getByRole("treeitem", { name: new RegExp(`^${folder}\\b`) }).click();
    await page.getByRole("treeitem", { name }).dblclick();
    await expect(page.getByRole("tab", { name, selected: true })).toBeVisible();
  };
  const firstFinding = async () => {
    await expect(page.locator(".squiggly-error")).toHaveCount(1);
    await page.keyboard.press("Alt+F8");
    return page.locator(".marker-widget");
  };
  await open("order", "first.yaml");
  await expect(await firstFinding()).toContainText(/namespace-too-late.*second\.yaml/);
  await open("prod", "patch.yaml");
  await expect(await firstFinding()).toContainText("kubefit(field-unknown)");

  await open("widgets", "widget.yaml");
  await page.locator(".view-line", { hasText: "Widget" }).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("---\n");
  await page.keyboard.type("Widg");
  // The editor drops a request for completions too, if it is busy meanwhile.
  await expect(async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Space");
    await expect(page.locator(".suggest-widget .focused")).toContainText("Widget", { timeout: 5000 });
  }).toPass({ timeout: PATIENCE_MS });
  await page.keyboard.press("Enter");
  await page.keyboard.type("second");
  await page.keyboard.press("Control+s");
  const added = "---\napiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: second";
  const saved = () => readFileSync(join(folder, "widgets/widget.yaml"), "utf8");
  await expect.poll(saved).toBe(workspace["widgets/widget.yaml"] + added);
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("F12");
  await expect(page.getByRole("tab", { name: "definition.yaml", selected: true })).toBeVisible();

  writeFileSync(join(folder, ".kubefit.yaml"), "kubernetes: 1.20\n");
  await expect(status).toHaveText("Kubernetes 1.20");
  await status.click();
  await expect(page.getByRole("tab", { name: ".kubefit.yaml" })).toBeVisible();
});
