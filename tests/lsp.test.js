// What each host adds to the language server: streams, threads and the disk. The crate `kubefit-lsp` tests the rest.
import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startServer } from "./editors/language-client.js";
import { commands, folderWith, forEachCommand, oldBudget, root, widget, widgetDefinition } from "./support.js";

forEachCommand((kubefit) => {
  test("it follows typing and the disk, in a workspace behind a link", async (context) => {
    const real = folderWith({ ".git/HEAD": "", "crds/all.yaml": widgetDefinition, "old ü/#.yaml": oldBudget });
    const folder = join(folderWith(), "link");
    symlinkSync(real, folder, "junction");
    const editor = await startServer(context, kubefit, folder);
    await editor.diagnostics("old ü/#.yaml", "api-removed");

    editor.open("a.yaml", widget);
    editor.change("a.yaml", widget.replace("v1", "v2"));
    await editor.diagnostics("a.yaml", "crd-version-not-served");
    writeFileSync(join(folder, "crds/all.yaml"), widgetDefinition.replace("name: v1", "name: v2"));
    await editor.diagnostics("a.yaml", "");
    rmSync(join(folder, "crds/all.yaml"));
    await editor.diagnostics("a.yaml", "crd-missing");
    writeFileSync(join(folder, ".kubefit.yaml"), "kubernetes: 1.20");
    await editor.diagnostics("old ü/#.yaml", "");
  });

  test("it ends when the editor goes away", () => {
    assert.equal(kubefit(["lsp", "--stdio", "--clientProcessId=1"]).status, 1);
  });
});

test("half of a surrogate pair counts as one character", async (context) => {
  const editor = await startServer(context, commands.npx, folderWith());
  editor.open("a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '\ud83d'}, oops: 1}");
  const diagnostics = await editor.diagnostics("a.yaml", "encoding-invalid,field-unknown");
  assert.equal(diagnostics.at(-1).range.start.character, 71);
});

test("the other subcommands do not load the script of the server", () => {
  assert.ok(!readFileSync(join(root, "npm/dist/cli.cjs"), "utf8").includes("Content-Length"));
});
