// The manual's examples. Those that need another program run in `tools/` and `editors/`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check } from "kubefit";
import { commands, examplesIn, folderWith, root, valid, widgetDefinition, withKubefitOnPath } from "./support.js";

const files = {
  "schemas/.keep": "",
  "manifests/a.yaml": valid,
  "install.yaml": valid,
  "crds/widget.yaml": widgetDefinition,
};

for (const page of ["cli.md", "ci.md", "migrating.md"]) {
  test(`the commands of ${page} succeed`, () => {
    const lines = examplesIn(page, "sh")
      .join("")
      .match(/^kubefit .*/gm);
    assert.ok(lines.length > 1);
    for (const line of lines) execFileSync("sh", ["-c", line], { cwd: folderWith(files), env: withKubefitOnPath() });
  });
}

test("the flags that migrating.md advises work", () => {
  const advice = readFileSync(join(root, "docs/migrating.md"), "utf8").match(/(?<=^\|[^|]+\| `)-[^`]+/gm);
  assert.ok(advice.length > 5);
  for (const flags of advice) {
    assert.equal(commands.native(["check", "manifests", ...flags.split(" ")], { files }).status, 0, flags);
  }
});

test("the comments of configuration.md silence what is there without them", () => {
  const [, example] = examplesIn("configuration.md", "yaml");
  const rulesIn = (text) => check(text).diagnostics.map(({ rule }) => rule);
  assert.deepEqual([rulesIn(example), rulesIn(example.replace(/#.*/g, ""))], [[], ["crd-missing", "api-removed"]]);
});

test("the first example of javascript.md prints what it says", () => {
  const [input] = examplesIn("javascript.md", "js");
  const output = execFileSync(process.execPath, ["--input-type=module"], { cwd: root, input, encoding: "utf8" });
  assert.equal(output, input.match(/(?<=\/\/ prints ).*\n/g).join(""));
});
