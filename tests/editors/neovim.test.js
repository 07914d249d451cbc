// Headless Neovim, set up as the manual says.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commands, examplesIn, folderWith, oldBudget, program, root, widget, widgetDefinition } from "../support.js";

test("Neovim shows findings and hovers, makes fixes and follows the config file", () => {
  const app = `${oldBudget}---\n${oldBudget.replace("web", "other")}`;
  const cwd = folderWith({
    ".kubefit.yaml": "kubernetes: 1.30",
    "app.yaml": app,
    "widget.yaml": widget.replace("v1", "v2"),
    "crds/widget.yaml": widgetDefinition,
    "init.lua": examplesIn("editors.md", "lua")[0],
    "node_modules/.bin/.keep": "",
  });
  symlinkSync(commands.npx.argv[1], join(cwd, "node_modules/.bin/kubefit"));

  const env = { ...process.env, HOME: folderWith(), npm_config_offline: "true" };
  const words = ["--headless", "-n", "-u", "init.lua", "-l", join(root, "tests/editors/neovim.lua")];
  const { place, hover, fixed } = JSON.parse(execFileSync(program("nvim"), words, { cwd, env }));
  assert.deepEqual(place, [0, 12, 26]);
  assert.match(hover, /Removed in 1\.25/);
  assert.equal(`${fixed.join("\n")}\n`, app.replaceAll("v1beta1", "v1"));
});
