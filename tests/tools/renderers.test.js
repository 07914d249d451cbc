// The manual's pipes from Helm and Kustomize, with the real programs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { examplesIn, folderWith, oldBudget, program, withKubefitOnPath } from "../support.js";

const files = {
  "chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
  "chart/templates/budget.yaml": oldBudget.replace("name: web", "name: {{ .Release.Name }}"),
  "overlays/production/kustomization.yaml": "{resources: [budget.yaml], namePrefix: live-}",
  "overlays/production/budget.yaml": oldBudget,
};

for (const [name, expected] of Object.entries({
  helm: /--> chart\/templates\/budget\.yaml:1:13\n.*in PodDisruptionBudget shop\n/s,
  kustomize: /in PodDisruptionBudget live-web\n/,
})) {
  test(`${name} pipes into kubefit`, () => {
    program(name);
    const lines = ["cli.md", "ci.md"].flatMap((page) => examplesIn(page, "sh")).join("");
    for (const line of lines.match(new RegExp(`^${name} .*`, "gm"))) {
      const how = { cwd: folderWith(files), env: withKubefitOnPath(), encoding: "utf8" };
      const { status, stdout, stderr } = spawnSync("sh", ["-c", line], how);
      assert.deepEqual([status, stderr], [1, ""]);
      assert.match(stdout, expected);
    }
  });
}
