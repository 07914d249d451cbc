import assert from "node:assert/strict";
import { test } from "node:test";
import { forEachCommand, oldBudget, valid } from "../support.js";
import { ask, chart, deployment, found, repositoryWith } from "./support.js";

const web = {
  "web/Chart.yaml": chart("web"),
  "web/values.yaml": "replicas: 1\n",
  "web/templates/web.yaml": `${deployment}  replicas: {{ .Values.replicas }}\n`,
};
const rulesIn = (report) => found(report).map((finding) => finding.split(" ")[0]);

forEachCommand((kubefit) => {
  const check = (files, ...words) => ask(kubefit, repositoryWith({ ...web, ...files }), "check", ".", ...words);

  test("a chart is checked with its defaults and with each test's values", () => {
    const report = check({ "web/ci/many-values.yaml": "replicas: many\n" });
    assert.deepEqual([rulesIn(report), report.summary.bundles], [["value-wrong-type"], 2]);
  });

  test("a chart sees only the APIs of the release", () => {
    const guarded = `{{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}\n${oldBudget}{{ end }}`;
    const files = { "web/templates/budget.yaml": guarded };
    assert.deepEqual(rulesIn(check(files)), []);
    assert.deepEqual(rulesIn(check(files, "-k", "1.24")), ["api-deprecated"]);
  });

  test("`versions` renders a chart for each release that it tells apart", () => {
    const version = `policy/{{ semverCompare ">=1.27-0" .Capabilities.KubeVersion.Version | ternary "v1" "v1beta1" }}`;
    const cwd = repositoryWith({
      ...web,
      "web/Chart.yaml": chart("web", 'kubeVersion: ">=1.20.0-0"\n'),
      "web/templates/budget.yaml": oldBudget.replace("policy/v1beta1", version),
    });
    const outcomes = JSON.parse(kubefit(["versions", "--output", "json", "."], { cwd }).stdout).slice(14, 24);
    const failing = outcomes.filter(({ errors }) => errors > 0).map(({ kubernetes }) => kubernetes);
    assert.deepEqual(failing, ["1.19", "1.25", "1.26"]);
  });

  test("a missing value is a note, unless the config gives the chart's values", () => {
    const files = { "web/templates/a.yaml": `${valid}data: {host: {{ required "give a host" .Values.host }}}\n` };
    const report = check(files);
    assert.deepEqual(found(report, "error", "note"), ["bundle-unchecked web/templates/a.yaml"]);
    assert.equal(report.summary.incompleteBundles, 1);

    const named = (values) => ({
      ...files,
      "live.yaml": values,
      ".kubefit.yaml": "bundles: [{path: web, values: [live.yaml]}]",
    });
    assert.deepEqual(check(named("host: a")).diagnostics, []);
    assert.deepEqual(found(check(named("other: a"))), ["render-failed web/templates/a.yaml"]);
  });

  test("a value that the chart's schema refuses is an error, and one that it lacks a note", () => {
    const withSchema = (schema) => check({ "web/values.schema.json": JSON.stringify(schema) });
    assert.deepEqual(rulesIn(withSchema({ properties: { replicas: { type: "string" } } })), ["render-failed"]);
    assert.deepEqual(found(withSchema({ required: ["host"] }), "error", "note"), ["bundle-unchecked web/Chart.yaml"]);
  });

  test("a named bundle has its own settings, and a mistake in it has its line", () => {
    const config = "bundles:\n- {path: web, name: old, kubernetes: 1.20, namespace: shop, applier: argocd}\n";
    const cwd = repositoryWith({ ...web, "web/templates/budget.yaml": oldBudget, ".kubefit.yaml": config });
    const [{ name, applier, namespace }, ...others] = JSON.parse(kubefit(["bundles", "-o", "json"], { cwd }).stdout);
    assert.deepEqual([name, applier, namespace, others], ["old", "argocd", "shop", []]);
    assert.match(kubefit(["check", "."], { cwd }).stdout, /^Kubernetes 1.20: no errors/);

    const wrong = repositoryWith({ ".kubefit.yaml": "bundles:\n- path: gone\n" });
    assert.match(kubefit(["check", "."], { cwd: wrong }).stderr, /^error: .kubefit.yaml:2:9: cannot read `gone`/);
  });

  test("a mistake in a template is an error on its line", () => {
    const [{ rule, file, range }] = check({ "web/templates/a.yaml": `${valid}data: {{ nope }}\n` }).diagnostics;
    assert.deepEqual([rule, file, range.start.line], ["render-failed", "web/templates/a.yaml", 5]);
  });

  test("a local dependency is rendered, and a remote one is left out", () => {
    const dependencies = `dependencies:
- {name: common, version: 1.0.0, repository: "file://../common"}
- name: cache
  version: 1.0.0
  repository: https://charts.invalid
`;
    const report = check({
      "web/Chart.yaml": chart("web", dependencies),
      "web/templates/budget.yaml": `{{ include "budget" . }}`,
      "common/Chart.yaml": chart("common", "type: library\n"),
      "common/templates/_budget.tpl": `{{ define "budget" }}\n${oldBudget}{{ end }}`,
    });
    assert.deepEqual([rulesIn(report), found(report, "note")], [["api-removed"], ["bundle-unchecked web/Chart.yaml"]]);
  });
});
