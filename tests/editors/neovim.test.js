// Headless Neovim, set up as the manual says.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { commands, examplesIn, folderWith, oldBudget, program, root, withKubefitOnPath } from "../support.js";
import { workspace } from "./workspace.js";

const [native, throughNpx] = examplesIn("editors.md", "lua");

describe("Neovim completes, jumps, shows findings and hovers, and makes fixes", { concurrency: true }, () => {
  for (const [name, init] of Object.entries({ native, npx: native + throughNpx })) {
    test(name, async () => {
      const app = `${oldBudget}---\n${oldBudget.replace("web", "other")}`;
      const home = folderWith({ "init.lua": init });
      const cwd = folderWith({ ...workspace, "app.yaml": app, "node_modules/.bin/.keep": "" });
      symlinkSync(commands.npx.argv[1], join(cwd, "node_modules/.bin/kubefit"));

      const env = {
        ...(name === "native" ? withKubefitOnPath() : process.env),
        HOME: home,
        npm_config_offline: "true",
      };
      const words = ["--headless", "-n", "-u", join(home, "init.lua"), "-l", join(root, "tests/editors/neovim.lua")];
      const seen = JSON.parse((await promisify(execFile)(program("nvim"), words, { cwd, env })).stdout);
      assert.equal(seen.command, name === "native" ? "kubefit" : "npx");
      assert.deepEqual(seen.place, [0, 12, 26]);
      assert.match(seen.hover, /Removed in 1\.25/);
      assert.equal(`${seen.fixed.join("\n")}\n`, app.replaceAll("v1beta1", "v1"));
      assert.equal(seen.cause, "second.yaml");
      assert.deepEqual(seen.jump, ["definition.yaml", 4]);
      assert.deepEqual(seen.completed.slice(-3), ["      volumes:", "      - name: ", "      hostname: a"]);
    });
  }
});
