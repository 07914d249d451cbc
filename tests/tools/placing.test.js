// Findings in rendered output point at the lines that produced them, and `fix` edits those. It runs the real programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { commands, folderWith, oldBudget, program } from "../support.js";

const kubefit = commands.native;
const PASSWORD = "c0rrect-h0rse";

const repositoryWith = (files) => folderWith({ ".git/HEAD": "", ...files });

const deployment = (name, container = "") => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  selector:
    matchLabels: {app: ${name}}
  template:
    metadata:
      labels: {app: ${name}}
    spec:
      containers:
      - name: main
        image: ${name}
        ${container}
`;

const patch = (name, container) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  template:
    spec:
      containers:
      - name: main
        ${container}
`;

const overlays = (files) => ({
  "base/kustomization.yaml": "resources: [web.yaml]\n",
  "base/web.yaml": deployment("web"),
  "live/kustomization.yaml": "resources: [../base]\nnamePrefix: live-\n",
  "test/kustomization.yaml": "resources: [../base]\nnamePrefix: test-\n",
  ...files,
});

const chart = (values, container, files) => ({
  "chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
  "chart/values.yaml": values,
  "chart/templates/web.yaml": deployment("web", container),
  ...files,
});

function errorsIn(cwd, args = ["."], input = "") {
  const { stdout, stderr } = kubefit(["check", "-k", "1.34", "-o", "json", ...args], { cwd, input });
  assert.equal(stderr, "");
  return JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === "error");
}

const placeOf = ({ file, range }) => `${file}:${range.start.line}`;

/** The errors are on the lines that end with `# here`, one on each, and there are no others. */
function assertPlaced(files) {
  program("kustomize");
  program("helm");
  const expected = Object.entries(files).flatMap(([file, text]) =>
    text.split("\n").flatMap((line, index) => (line.endsWith("# here") ? [`${file}:${index + 1}`] : [])),
  );
  const errors = errorsIn(repositoryWith(files));
  assert.deepEqual(errors.map(placeOf).sort(), expected.sort());
  return errors;
}

describe("a kustomization", () => {
  const live = (text) => ({ "live/kustomization.yaml": `resources: [../base]\nnamePrefix: live-\n${text}\n` });

  test("has a fault in its base reported once, with the bundles that it breaks", () => {
    const [error] = assertPlaced(overlays({ "base/web.yaml": deployment("web", "imagePullPolicy: always # here") }));
    assert.deepEqual(error.bundles, ["live", "test"]);
    assert.equal(error.rendered, undefined);
    assert.deepEqual(error.fix.edits.map(placeOf), ["base/web.yaml:15"]);
  });

  test("is placed on the patch that wins, of several with one wrong value", () => {
    assertPlaced({
      "kustomization.yaml": `resources: [all.yaml]
patches:
- path: first.yaml
- path: second.yaml
- {path: other.yaml, target: {name: nothing}}
`,
      "all.yaml": `${deployment("web", "imagePullPolicy: always")}---\n${deployment("db", "imagePullPolicy: always # here")}`,
      "first.yaml": patch("web", "imagePullPolicy: always"),
      "second.yaml": patch("web", "imagePullPolicy: always # here"),
      "other.yaml": patch("web", "imagePullPolicy: always"),
    });
  });

  const operation = "patches:\n- target: {kind: Deployment}\n  patch: |\n    - op: add\n      path: /spec/";
  for (const [what, text] of Object.entries({
    "an inline patch": `patches:\n- patch: |\n${patch("web", "imagePulPolicy: Always # here").replace(/^/gm, "    ")}`,
    "the path of an operation": `${operation}replicaz # here\n      value: 1`,
    "the value of an operation": `${operation}template/spec/containers/-\n      value:\n        name: b\n        image: b\n        argz: [] # here`,
    "a suffix": "nameSuffix: _Live # here",
    "a label": "labels:\n- pairs:\n    team: a b # here",
    "a number of replicas": "replicas:\n- name: web\n  count: -1 # here",
    "a generator's key": "configMapGenerator:\n- name: settings\n  literals:\n  - a=1\n  - b c=2 # here",
    "the source of a replacement": `configMapGenerator:
- {name: other, literals: [policy=always]}
- name: settings
  literals:
  - policy=always # here
replacements:
- source: {name: settings, fieldPath: data.policy}
  targets:
  - select: {kind: Deployment}
    fieldPaths: [spec.template.spec.containers.0.imagePullPolicy]
    options: {create: true}`,
  })) {
    test(`is placed on ${what}`, () => assertPlaced(overlays(live(text))));
  }

  test("shows the rendered lines where no source has the fault by itself", () => {
    const [error] = assertPlaced(
      overlays({
        ...live(`nameSuffix: -${"a".repeat(250)}`),
        "base/web.yaml": deployment("web").replace("name: web", "name: web # here"),
      }),
    );
    assert.match(error.rendered, /^> +name: live-web-aaa/m);
  });

  test("heeds an ignore comment in a source", () => {
    const base = deployment("web", "argz: [] # kubefit-ignore: field-unknown");
    const { status, stdout } = kubefit(["check", "."], { cwd: repositoryWith(overlays({ "base/web.yaml": base })) });
    assert.equal(status, 0, stdout);
    assert.doesNotMatch(stdout, /refused/);
  });
});

describe("a chart", () => {
  test("is placed on the value that is printed, of several that are alike", () => {
    const values = "db:\n  policy: always\nweb:\n  policy: always # here\njob:\n  policy: always\n";
    for (const action of ["{{ .Values.web.policy }}", '{{ get (index .Values "web") "policy" | quote }}']) {
      const [error] = assertPlaced(chart(values, `imagePullPolicy: ${action}`));
      assert.deepEqual(error.related.map(placeOf), ["chart/templates/web.yaml:15"]);
    }
  });

  test("is placed on the key in a block of values", () => {
    const values = "db:\n  limitz: {cpu: 1}\nweb:\n  limitz: {cpu: 1} # here\n";
    assertPlaced(chart(values, "resources: {{- toYaml .Values.web | nindent 10 }}"));
  });

  test("is placed on the branch that is taken", () => {
    const branches = "{{- if .Values.a }}\n        argz: []\n{{- else }}\n        argz: [] # here\n{{- end }}";
    assertPlaced(chart("a: false\nargz: []\n", branches));
  });

  test("is placed on the named template that is included", () => {
    const helpers = '{{ define "a" }}\nargz: []\n{{ end }}\n{{ define "b" }}\nargz: [] # here\n{{ end }}\n';
    assertPlaced(chart("", '{{- include "b" . | nindent 8 }}', { "chart/templates/_helpers.tpl": helpers }));
  });

  test("is placed on the template that leaves out the quotes", () => {
    const [error] = assertPlaced(
      chart('port: "80"\n', "env:\n        - name: A\n          value: {{ .Values.port }} # here"),
    );
    assert.match(error.rendered, /^> +value: 80/m);
    assert.equal(error.fix, undefined);
  });

  test("is placed on the values file that wins", () => {
    const files = { "chart/ci/a-values.yaml": "policy: always # here\n" };
    assertPlaced(chart("policy: Always\n", "imagePullPolicy: {{ .Values.policy }}", files));
  });

  const dependency = {
    "chart/charts/db/Chart.yaml": "{apiVersion: v2, name: db, version: 1.0.0}",
    "chart/charts/db/values.yaml": "policy: always\n",
    "chart/charts/db/templates/db.yaml": deployment("db", "imagePullPolicy: {{ .Values.policy }}"),
  };

  test("is placed on the value that its subchart gets", () => {
    assertPlaced(chart("policy: always\ndb:\n  policy: always # here\n", "", dependency));
  });

  test("is placed on the value that a packed dependency gets", () => {
    const cwd = repositoryWith(chart("policy: always\ndb:\n  policy: always\n", "", dependency));
    execFileSync(program("helm"), ["package", "chart/charts/db", "--destination", "chart/charts"], { cwd });
    rmSync(join(cwd, "chart/charts/db"), { recursive: true });
    assert.deepEqual(errorsIn(cwd).map(placeOf), ["chart/values.yaml:3"]);
  });

  test("shows no value that feeds a Secret", () => {
    const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n";
    const values = `db: {password: ${PASSWORD}, policy: always}\n`;
    for (const data of ["data:\n  a: {{ .Values.db.password }}\n", "data:\n  a: {{ b64enc .Values.db.password }}\n"]) {
      const files = chart(values, "imagePullPolicy: {{ .Values.db.policy }}", {
        "chart/templates/db.yaml": secret + data,
      });
      const cwd = repositoryWith(files);
      for (const args of [["check"], ["check", "-o", "json"], ["fix", "--diff", "-o", "json"]]) {
        const { stdout, stderr } = kubefit([...args, "."], { cwd });
        assert.match(stdout + stderr, /chart\/values\.yaml/);
        assert.doesNotMatch(stdout + stderr, new RegExp(PASSWORD), args.join(" "));
      }
    }
  });
});

describe("a Flux object", () => {
  const source = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, url: "https://example.com/shop"}
---
`;
  const delivery = (spec) => `${source}apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: web, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./base
  targetNamespace: default
${spec}
`;
  const base = (container) => ({
    "base/kustomization.yaml": "resources: [web.yaml]\n",
    "base/web.yaml": deployment("web", container),
  });

  test("is placed on its patch", () => {
    const text = patch("web", "imagePullPolicy: always # here").replace(/^/gm, "      ");
    assertPlaced({
      ...base("imagePullPolicy: always"),
      "cluster/web.yaml": delivery(`  patches:\n  - patch: |\n${text}`),
    });
  });

  test("is placed on its variable", () => {
    const spec = "  postBuild:\n    substitute:\n      OTHER: always\n      POLICY: always # here";
    assertPlaced({ ...base(`imagePullPolicy: \${POLICY}`), "cluster/web.yaml": delivery(spec) });
  });

  test("is placed on its values", () => {
    const release = `${source}apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: flux-system}
spec:
  chart:
    spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}
  values:
    other: always
    policy: always # here
`;
    assertPlaced(chart("policy: Always\n", "imagePullPolicy: {{ .Values.policy }}", { "cluster/web.yaml": release }));
  });
});

describe("piped output", () => {
  const pipe = (files, name, ...args) => {
    const cwd = folderWith(files);
    return errorsIn(cwd, ["-"], execFileSync(program(name), args, { cwd }));
  };

  test("of Helm is placed in the chart", () => {
    const files = chart("policy: always\n", "imagePullPolicy: {{ .Values.policy }}");
    assert.deepEqual(pipe(files, "helm", "template", "chart").map(placeOf), ["chart/values.yaml:1"]);
  });

  test("of kustomize is placed if it has origin annotations", () => {
    const files = overlays({ "base/web.yaml": deployment("web", "argz: []") });
    assert.equal(pipe(files, "kustomize", "build", "live")[0].file, "<stdin>");
    files["live/kustomization.yaml"] += "buildMetadata: [originAnnotations]\n";
    assert.deepEqual(pipe(files, "kustomize", "build", "live").map(placeOf), ["base/web.yaml:15"]);
  });

  test("goes by --stdin-name otherwise", () => {
    const errors = errorsIn(folderWith(), ["--stdin-name", "deploy/all.yaml"], deployment("web", "argz: []"));
    assert.deepEqual(errors.map(placeOf), ["deploy/all.yaml:15"]);
  });
});

describe("fix", () => {
  /** The files that change, with their new texts. */
  function fix(files) {
    const cwd = repositoryWith(files);
    const { status, stdout, stderr } = kubefit(["fix", "-k", "1.34", "."], { cwd });
    assert.equal(stderr, "");
    const texts = Object.keys(files).map((name) => [name, readFileSync(join(cwd, name), "utf8")]);
    return { status, stdout, changed: Object.fromEntries(texts.filter(([name, text]) => text !== files[name])) };
  }

  test("migrates a base together with the patch that names it", () => {
    const budgetPatch =
      "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {minAvailable: 2}\n";
    const { status, changed } = fix(
      overlays({
        "base/web.yaml": oldBudget,
        "live/kustomization.yaml": "resources: [../base]\npatches: [{path: budget.yaml}]\n",
        "live/budget.yaml": budgetPatch,
      }),
    );
    const migrated = (text) => text.replace("v1beta1", "v1");
    assert.deepEqual(changed, { "base/web.yaml": migrated(oldBudget), "live/budget.yaml": migrated(budgetPatch) });
    assert.equal(status, 0);
  });

  test("migrates an object that then has another place in the output", () => {
    const current = oldBudget.replace("v1beta1", "v1").replaceAll("web", "zoo");
    const { changed } = fix(overlays({ "base/web.yaml": `${current}---\n${oldBudget}` }));
    assert.deepEqual(changed, { "base/web.yaml": `${current}---\n${oldBudget.replace("v1beta1", "v1")}` });
  });

  test("keeps the good edits that were tried together with a harmful one", () => {
    const container = "imagePullPolicy: {{ .Values.policy }}\n        args: [--pull={{ .Values.policy }}]";
    const others = {
      "chart/templates/api.yaml": deployment("api", "imagePullPolicy: {{ .Values.api }}"),
      "chart/templates/job.yaml": deployment("job", "imagePullPolicy: never"),
    };
    const { changed } = fix(chart("policy: always\napi: never\n", container, others));
    assert.deepEqual(changed, {
      "chart/values.yaml": "policy: always\napi: Never\n",
      "chart/templates/job.yaml": deployment("job", "imagePullPolicy: Never"),
    });
  });

  test("respells a key in a patch", () => {
    const { changed } = fix(
      overlays({
        "live/kustomization.yaml": "resources: [../base]\npatches: [{path: web.yaml}]\n",
        "live/web.yaml": patch("web", "imagePulPolicy: Always"),
      }),
    );
    assert.deepEqual(changed, { "live/web.yaml": patch("web", "imagePullPolicy: Always") });
  });

  test("edits what is literal in a chart, though the chart makes up a value each time", () => {
    const container = (key) => `${key}: {{ .Values.policy }}\n        args: [a{{ randAlpha 12 }}]`;
    const { status, changed } = fix(chart("policy: always # why\n", container("imagePulPolicy")));
    assert.deepEqual(changed, {
      "chart/values.yaml": "policy: Always # why\n",
      "chart/templates/web.yaml": deployment("web", container("imagePullPolicy")),
    });
    assert.equal(status, 0);
  });

  test("keeps the quotes of a source, and adds none", () => {
    for (const [values, action] of [
      ['policy: "always"\n', "{{ .Values.policy }}"],
      ["policy: always\n", "{{ quote .Values.policy }}"],
    ]) {
      const { changed } = fix(chart(values, `imagePullPolicy: ${action}`));
      assert.deepEqual(changed, { "chart/values.yaml": values.replace("always", "Always") });
    }
  });

  test("leaves the files of skipPaths, and those that SOPS has signed", () => {
    const base = { "base/web.yaml": deployment("web", "imagePullPolicy: always") };
    const { stdout, changed } = fix(overlays({ ...base, ".kubefit.yaml": "skipPaths: [base]\n" }));
    assert.deepEqual(changed, {});
    assert.match(stdout, /because `skipPaths` has this file/);

    const action = "imagePullPolicy: {{ .Values.policy }}";
    assert.deepEqual(
      fix(chart("policy: always\n", action, { ".kubefit.yaml": "skipPaths: [values.yaml]\n" })).changed,
      {},
    );
    assert.deepEqual(fix(chart("policy: always\ntoken: ENC[AES256_GCM,data:abc]\n", action)).changed, {});
  });

  test("leaves a value that is also printed elsewhere", () => {
    const container = "imagePullPolicy: {{ .Values.policy }}\n        args: [--pull={{ .Values.policy }}]";
    const { status, stdout, changed } = fix(chart("policy: always\n", container));
    assert.deepEqual([status, changed], [1, {}]);
    assert.match(stdout, /not fixed for you/);
  });

  test("says what to change where a template computes the value", () => {
    const { stdout, changed } = fix(chart("", 'imagePullPolicy: {{ lower "Always" }}'));
    assert.deepEqual(changed, {});
    assert.match(stdout, /to repair this by hand, .*`Always`/);
  });
});
