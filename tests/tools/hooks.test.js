// The hooks under the real pre-commit, configured as the manual says.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { examplesIn, folderWith, oldBudget, program, root, valid, withKubefitOnPath } from "../support.js";

test("one hook finds a file's own faults, and the other those of order", () => {
  const folder = folderWith({
    "kubefit/.pre-commit-hooks.yaml": readFileSync(join(root, ".pre-commit-hooks.yaml")),
    "app/.pre-commit-config.yaml": examplesIn("ci.md", "yaml")[0],
    "app/.kubefit.yaml": "kubernetes: 1.30",
    "app/empty.yaml": "",
    "app/chart/templates/a.yaml": "{{ include }}",
    "app/manifests/a.yaml": `${valid}  namespace: shop\n`,
    "app/manifests/b.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n",
  });
  const commit = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm First";
  for (const name of ["kubefit", "app"]) execSync(commit, { cwd: join(folder, name) });

  const cwd = join(folder, "app");
  const env = { ...withKubefitOnPath(), PRE_COMMIT_HOME: folderWith() };
  const run = (hook) => spawnSync(program("pre-commit"), ["run", hook, "--all-files"], { cwd, env, encoding: "utf8" });
  assert.match(run("kubefit").stdout, /^kubefit\.+Passed$/m);
  assert.match(run("kubefit-bundle").stdout, /Failed[\s\S]*namespace-too-late/);
  writeFileSync(join(cwd, "manifests/a.yaml"), oldBudget);
  assert.match(run("kubefit").stdout, /Failed[\s\S]*api-removed/);
});
