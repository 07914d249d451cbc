import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { forEachCommand, oldBudget, root, valid, widget, widgetDefinition } from "../support.js";
import { ask, deployment, found, namespace, repositoryWith } from "./support.js";

const patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n";
const overlays = {
  "base/kustomization.yaml": "resources: [web.yaml]\n",
  "base/web.yaml": deployment,
  "components/scale/kustomization.yaml":
    "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: scale.yaml}]\n",
  "components/scale/scale.yaml": patch,
  "staging/kustomization.yaml": "resources: [../base]\n",
  "production/kustomization.yaml": "resources: [../base]\ncomponents: [../components/scale]\n",
};

forEachCommand((kubefit) => {
  const check = (files, ...words) => ask(kubefit, repositoryWith(files), "check", ...(words.length ? words : ["."]));

  test("the README shows what is printed", () => {
    const [, shown] = readFileSync(join(root, "README.md"), "utf8").match(/^\$ kubefit check \.\n(.*?)^```/ms);
    const cwd = repositoryWith({
      "base/kustomization.yaml": "resources: [web.yaml]",
      "base/web.yaml": `${deployment}        imagePullPolicy: always\n`.replace(/^(?= {6}[- ] )/gm, "  "),
      "overlays/staging/kustomization.yaml": "resources: [../../base]",
      "overlays/production/kustomization.yaml": "resources: [../../base]",
    });
    assert.equal(kubefit(["check", "-k", "1.37", "."], { cwd }).stdout, shown);
  });

  test("each overlay is a bundle, and other files are passed over", () => {
    const cwd = repositoryWith({
      ...overlays,
      ".gitignore": "out/\n",
      "out/old.yaml": oldBudget,
      ".github/workflows/test.yaml": "on: push\njobs: {}\n",
      "package.json": "{}",
      "functions/tidy.yaml": `{apiVersion: v1alpha1,
kind: Tidy,
metadata: {name: tidy, annotations: {config.kubernetes.io/function: "exec: {path: tidy}"}}}`,
    });
    const names = ask(kubefit, cwd, "bundles").map(({ name }) => name);
    assert.deepEqual(names, ["production", "staging"]);
    assert.equal(
      kubefit(["check", "-k", "1.34", "."], { cwd }).stdout,
      "Kubernetes 1.34: no errors; 2 objects read; 2 bundles\n",
    );
    assert.ok(found(ask(kubefit, cwd, "check", "--plain", ".")).includes("api-removed out/old.yaml"));
  });

  test("an overlay's folder is checked with its base", () => {
    const cwd = join(repositoryWith({ ...overlays, "base/web.yaml": oldBudget }), "staging");
    assert.deepEqual(found(ask(kubefit, cwd, "check", ".")), ["api-removed ../base/web.yaml"]);
  });

  test("a render that fails is an error at its cause", () => {
    const placesIn = (files) =>
      check({ ...overlays, ...files }).diagnostics.map(({ rule, file, range }) => [rule, file, range.start.line]);
    assert.deepEqual(placesIn({ "base/kustomization.yaml": "resources:\n- web.yaml\n- gone.yaml\n" }), [
      ["render-failed", "base/kustomization.yaml", 3],
    ]);
    assert.deepEqual(placesIn({ "components/scale/scale.yaml": patch.replace("web", "wbe") }), [
      ["render-failed", "components/scale/scale.yaml", 4],
    ]);
    assert.deepEqual(placesIn({ "staging/kustomization.yaml": "resources: [../base]\nnamespce: a\n" }), [
      ["render-failed", "staging/kustomization.yaml", 2],
    ]);
    assert.deepEqual(placesIn({ "base/web.yaml": `${deployment}  a: b: c\n` }), [
      ["syntax-invalid", "base/web.yaml", 15],
    ]);
  });

  test("kustomizations that include each other are not passed over", () => {
    const report = check({ "a/kustomization.yaml": "resources: [../b]", "b/kustomization.yaml": "resources: [../a]" });
    assert.match(report.diagnostics[0].message, /cycle/);
  });

  test("what no kustomization uses gets a note", () => {
    const report = check({
      ...overlays,
      "base/forgotten.yaml": valid,
      "production/kustomization.yaml": "resources: [../base]",
    });
    assert.deepEqual(found(report, "note"), [
      "bundle-unchecked base/forgotten.yaml",
      "bundle-unchecked components/scale/kustomization.yaml",
    ]);
  });

  test("folders count on each other's CRDs and namespaces, in no order", () => {
    const report = check({
      "apps/widget.yaml": widget.replace("size: 1", "size: big"),
      "apps/settings.yaml": `${valid}  namespace: shop\n`,
      "setup/all.yaml": `${namespace("shop")}---\n${widgetDefinition}`,
    });
    assert.deepEqual(found(report), ["value-wrong-type apps/widget.yaml"]);
  });

  test("what depends on an unstated way of applying is no error", () => {
    const files = {
      "examples/a.yaml": valid.replace("settings", "__NAME__"),
      "examples/b.yaml": valid,
      "examples/c.yaml": valid,
      "large/a.yaml": `${valid}data: {a: ${"x".repeat(300_000)}}\n`,
    };
    const report = check(files);
    assert.deepEqual([found(report, "error"), found(report, "warning")], [[], ["annotations-too-large large/a.yaml"]]);
    const stated = check({ ...files, ".kubefit.yaml": "applier: kubectl" });
    assert.deepEqual(found(stated, "error"), ["annotations-too-large large/a.yaml"]);
  });

  test("--containing checks only the bundles that a file goes into", () => {
    const bundlesOf = (file) =>
      ask(kubefit, repositoryWith(overlays), "bundles", "--containing", file).map((it) => it.name);
    assert.deepEqual(bundlesOf("components/scale/scale.yaml"), ["production"]);
    assert.deepEqual(bundlesOf("base/web.yaml"), ["production", "staging"]);
  });

  test("a plan takes one whole bundle", () => {
    const cwd = repositoryWith(overlays);
    assert.match(
      kubefit(["plan", "."], { cwd }).stderr,
      /one bundle, but there are 2, such as `production` and `staging`/,
    );
    assert.equal(kubefit(["plan", "production", "--out", "steps"], { cwd }).status, 0);
    const [{ name }] = ask(kubefit, cwd, "plan", "production").files;
    const stage = readFileSync(join(cwd, "steps", name), "utf8");
    assert.match(stage, /replicas: 3/);
    assert.doesNotMatch(stage, /origin/);
  });
});
