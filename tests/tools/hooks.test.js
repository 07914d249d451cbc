// The hooks under the real pre-commit, configured as the manual says.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { examplesIn, folderWith, oldBudget, program, root, valid, withKubefitOnPath } from "../support.js";

test("one hook checks the bundles of the changed files, and the other its paths", () => {
  const folder = folderWith({
    "kubefit/.pre-commit-hooks.yaml": readFileSync(join(root, ".pre-commit-hooks.yaml")),
    "app/.pre-commit-config.yaml": examplesIn("ci.md", "yaml").find((example) => example.startsWith("repos:")),
    "app/.kubefit.yaml": "kubernetes: 1.30",
    "app/empty.yaml": "",
    "app/chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
    "app/chart/values.yaml": "",
    "app/chart/templates/a.yaml": `{{ if .Values.budget }}\n${oldBudget}{{ end }}`,
    "app/manifests/a.yaml": `${valid}  namespace: shop\n`,
    "app/manifests/b.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n",
  });
  cpSync(join(root, "distribution"), join(folder, "kubefit/distribution"), { recursive: true });
  const commit = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm First";
  for (const name of ["kubefit", "app"]) execSync(commit, { cwd: join(folder, name) });

  const cwd = join(folder, "app");
  const env = { ...withKubefitOnPath(), PRE_COMMIT_HOME: folderWith() };
  const run = (hook, file = "empty.yaml") =>
    spawnSync(program("pre-commit"), ["run", hook, "--files", file], { cwd, env, encoding: "utf8" });
  for (const file of ["empty.yaml", "chart/values.yaml"])
    assert.match(run("kubefit", file).stdout, /^kubefit\.+Passed$/m);
  assert.match(run("kubefit", "manifests/b.yaml").stdout, /Failed[\s\S]*namespace-too-late/);
  assert.match(run("kubefit-bundle").stdout, /Failed[\s\S]*namespace-too-late/);
  writeFileSync(join(cwd, "chart/values.yaml"), "budget: true");
  assert.match(run("kubefit", "chart/values.yaml").stdout, /Failed[\s\S]*api-removed/);
});
