import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, forEachCommand } from "../support.js";
import { ask, chart, deployment, found, git, repositoryWith } from "./support.js";

const relabelled = deployment.replaceAll("app: web", "app: shop");
const rulesIn = (report) => found(report).map((finding) => finding.split(" ")[0]);

/** For each style, a repository and the edit that changes a Deployment's selector. */
const styles = {
  overlay: [
    {
      "base/kustomization.yaml": "resources: [web.yaml]",
      "base/web.yaml": deployment,
      "live/kustomization.yaml": "resources: [../base]\n",
    },
    ["live/kustomization.yaml", "resources: [../base]\nlabels: [{pairs: {team: a}, includeSelectors: true}]\n"],
  ],
  chart: [
    {
      "Chart.yaml": chart("web"),
      "values.yaml": "app: web",
      "templates/web.yaml": deployment.replaceAll("app: web", "app: {{ .Values.app }} "),
    },
    ["values.yaml", "app: shop"],
  ],
  folder: [{ "manifests/web.yaml": deployment }, ["manifests/web.yaml", relabelled]],
};

forEachCommand((kubefit) => {
  for (const [style, [files, [path, text]]] of Object.entries(styles)) {
    test(`--since finds the upgrade of a ${style} that will be refused`, () => {
      const cwd = repositoryWith(files);
      assert.deepEqual(rulesIn(ask(kubefit, cwd, "check", ".", "--since", "HEAD")), []);
      writeFileSync(join(cwd, path), text);
      const state = () => [
        git(cwd, "--no-optional-locks", "status", "--porcelain", "--ignored"),
        readFileSync(join(cwd, ".git/index")),
      ];
      const before = state();
      assert.deepEqual(rulesIn(ask(kubefit, cwd, "check", ".")), []);
      assert.deepEqual(rulesIn(ask(kubefit, cwd, "check", ".", "--since", "HEAD")), ["field-immutable"]);
      assert.deepEqual(state(), before);
    });
  }

  test("--since takes plain files, new ones too, and names a commit that is not there", () => {
    const cwd = repositoryWith({ "web.yaml": deployment });
    writeFileSync(join(cwd, "web.yaml"), relabelled);
    writeFileSync(join(cwd, "new.yaml"), deployment.replace("name: web", "name: new"));
    assert.deepEqual(found(ask(kubefit, cwd, "check", "web.yaml", "new.yaml", "--since", "HEAD")), [
      "field-immutable web.yaml",
    ]);
    const { status, stderr } = kubefit(["check", ".", "--since", "origin/main"], { cwd });
    assert.deepEqual([status, /git cannot read `origin\/main`/.test(stderr)], [2, true]);
  });

  test("--previous pairs the bundles of two trees, for every subcommand", () => {
    const tree = (root, text) => ({
      [`${root}/a/kustomization.yaml`]: "resources: [web.yaml]",
      [`${root}/a/web.yaml`]: text,
      [`${root}/b/kustomization.yaml`]: "resources: [web.yaml]",
      [`${root}/b/web.yaml`]: relabelled,
    });
    const cwd = folderWith({ ...tree("old", deployment), ...tree("new", relabelled) });
    assert.deepEqual(found(ask(kubefit, cwd, "check", "new", "--previous", "old")), ["field-immutable new/a/web.yaml"]);
    for (const subcommand of ["versions", "fix", "plan"]) {
      const { status, stdout } = kubefit([subcommand, "new/a/web.yaml", "--previous", "old/a/web.yaml"], { cwd });
      assert.deepEqual([status, stdout.includes("field-immutable")], [1, true], subcommand);
    }
  });
});
