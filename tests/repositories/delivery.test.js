import assert from "node:assert/strict";
import { test } from "node:test";
import { forEachCommand, valid, widget, widgetDefinition } from "../support.js";
import { ask, chart, deployment, found, repositoryWith } from "./support.js";

const repoURL = "https://example.com/team/fleet";
const sourceRef = { kind: "GitRepository", name: "flux-system" };
const object = (apiVersion, kind, metadata, spec) =>
  `---\n${JSON.stringify({ apiVersion, kind, metadata, spec }, null, 2)}\n`;
const asYaml = (text) =>
  text
    .replace(/^[{}]\n/gm, "")
    .replace(/^ {2}"(\w+)"/gm, "$1")
    .replace(/^(\w.*| {2}\}),$/gm, "$1");
const flux = (name, spec) =>
  asYaml(
    object(
      "kustomize.toolkit.fluxcd.io/v1",
      "Kustomization",
      { name, namespace: "flux-system" },
      { sourceRef, ...spec },
    ),
  );
const argo = (kind, name, spec, annotations) =>
  asYaml(object("argoproj.io/v1alpha1", kind, { name, annotations }, spec));
const rulesIn = (report) => found(report).map((finding) => finding.split(" ")[0]);

const scaled = {
  "web/Chart.yaml": chart("web"),
  "web/values.yaml": "replicas: 1\n",
  "web/templates/web.yaml": `${deployment}  replicas: {{ .Values.replicas }}\n`,
};

forEachCommand((kubefit) => {
  const check = (files) => ask(kubefit, repositoryWith(files), "check", ".");

  test("Flux's patches and variables count, and an unknown variable is no error", () => {
    const withSpec = (spec) =>
      check({
        "cluster/apps.yaml": flux("apps", { path: "./apps", targetNamespace: "default", ...spec }),
        "apps/web.yaml": `${deployment}  replicas: \${COUNT}\n`,
      });
    assert.deepEqual(rulesIn(withSpec({ postBuild: { substitute: { COUNT: "2" } } })), []);
    assert.deepEqual(rulesIn(withSpec({ postBuild: { substitute: { COUNT: "-1" } } })), ["value-out-of-range"]);
    const unknown = withSpec({ postBuild: { substituteFrom: [{ kind: "Secret", name: "settings" }] } });
    assert.deepEqual(rulesIn(unknown), []);
    assert.ok(unknown.diagnostics.some(({ rule }) => rule === "variable-unchecked"));
    const patch = "- {op: add, path: /spec/pausd, value: true}";
    assert.deepEqual(rulesIn(withSpec({ patches: [{ patch, target: { kind: "Deployment" } }] })), ["field-unknown"]);
  });

  test("a parent's patch reaches the Kustomization that it delivers", () => {
    const patch = "- {op: add, path: /spec/postBuild, value: {substitute: {COUNT: '-1'}}}";
    const report = check({
      "cluster/root.yaml": flux("root", { path: "./all", patches: [{ patch, target: { kind: "Kustomization" } }] }),
      "all/apps.yaml": flux("apps", { path: "./apps", targetNamespace: "default" }),
      "apps/web.yaml": `${deployment}  replicas: \${COUNT}\n`,
    });
    assert.deepEqual([rulesIn(report), report.summary.bundles], [["value-out-of-range"], 3]);
  });

  test("a `dependsOn` that is missing, misspelt or circular is a warning", () => {
    const messagesWith = (ofApps, ofSetup = []) => {
      const dependsOn = (names) => names.map((name) => ({ name }));
      const { diagnostics } = check({
        "cluster/apps.yaml": flux("apps", { path: "./apps", targetNamespace: "default", dependsOn: dependsOn(ofApps) }),
        "cluster/setup.yaml": flux("setup", { path: "./setup", dependsOn: dependsOn(ofSetup) }),
        "apps/widget.yaml": widget,
        "setup/all.yaml": widgetDefinition,
      });
      return diagnostics
        .filter(({ severity }) => severity !== "note")
        .map(({ rule, message }) => `${rule} ${message}`)
        .join("\n");
    };
    assert.equal(messagesWith(["setup"]), "");
    assert.match(
      messagesWith([]),
      /^bundle-order this needs the CRD of `Widget` from the Kustomization `flux-system\/setup`.*$/,
    );
    assert.match(messagesWith(["setup", "stup"]), /^bundle-order no Kustomization `flux-system\/stup`.*$/);
    assert.match(messagesWith(["setup"], ["apps"]), /depends on itself/);
  });

  test("a HelmRelease of a local chart has its values, and a remote one is counted", () => {
    const release = (name, spec) =>
      asYaml(
        object(
          "helm.toolkit.fluxcd.io/v2",
          "HelmRelease",
          { name, namespace: "default" },
          { chart: { spec }, values: { replicas: -1 } },
        ),
      );
    const report = check({
      ...scaled,
      "cluster/all.yaml":
        release("web", { chart: "./web", sourceRef }) +
        release("far", { chart: "far", sourceRef: { kind: "HelmRepository", name: "far" } }),
    });
    assert.deepEqual(
      [rulesIn(report), report.summary.bundles, report.summary.incompleteBundles],
      [["value-out-of-range"], 3, 1],
    );
  });

  test("an Application's values and sync options count", () => {
    const helm = { parameters: [{ name: "replicas", value: "-1" }] };
    const app = argo("Application", "web", { source: { repoURL, path: "web", helm } });
    assert.deepEqual(rulesIn(check({ ...scaled, "argo/web.yaml": app })), ["value-out-of-range"]);

    const large = (syncOptions) => ({
      "argo/big.yaml": argo("Application", "big", { source: { repoURL, path: "big" }, syncPolicy: { syncOptions } }),
      "big/a.yaml": `${valid}data: {a: ${"x".repeat(300_000)}}\n`,
    });
    assert.deepEqual(rulesIn(check(large([]))), ["annotations-too-large"]);
    assert.deepEqual(rulesIn(check(large(["ServerSideApply=true"]))), []);
  });

  test("an Application's path must exist, and its wave must not be too early", () => {
    const app = (name, wave) =>
      argo("Application", name, { source: { repoURL, path: name } }, { "argocd.argoproj.io/sync-wave": wave });
    const withApps = (text) =>
      rulesIn(check({ "argo/all.yaml": text, "apps/a.yaml": widget, "setup/a.yaml": widgetDefinition }));
    assert.deepEqual(withApps(app("setup", "-1") + app("apps", "0")), []);
    assert.deepEqual(withApps(app("setup", "1") + app("apps", "0")), ["bundle-order"]);
    assert.deepEqual(withApps(app("gone", "0")), ["render-failed"]);
  });

  test("list and directory ApplicationSets give a bundle for each Application", () => {
    const set = (name, generator, path) =>
      argo("ApplicationSet", name, {
        generators: [generator],
        template: {
          metadata: { name: `${name}-{{path.basename}}` },
          spec: { source: { repoURL, path }, destination: { namespace: "{{.path.basename}}" } },
        },
      });
    const directories = [{ path: "apps/*" }, { path: "apps/old", exclude: true }];
    const cwd = repositoryWith({
      "argo/sets.yaml":
        set("all", { git: { repoURL, directories } }, "{{path}}") +
        set("some", { list: { elements: [{ path: { basename: "test" } }] } }, "apps/shop"),
      "apps/shop/a.yaml": valid,
      "apps/old/a.yaml": valid,
    });
    assert.deepEqual(
      ask(kubefit, cwd, "bundles").map(({ name, applier, namespace }) => [name, applier, namespace]),
      [
        ["argo", "kubectl", null],
        ["Application all-shop in argo", "argocd", "shop"],
        ["Application some-test in argo", "argocd", "test"],
        ["apps/old", "kubectl", null],
      ],
    );
  });
});
