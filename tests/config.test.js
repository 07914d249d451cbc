import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parse } from "yaml";
import {
  commands,
  examplesIn,
  folderWith,
  forEachCommand,
  oldBudget,
  valid,
  widget,
  widgetDefinition,
} from "./support.js";

forEachCommand((kubefit) => {
  const report = (args, how) => JSON.parse(kubefit(["check", "-o", "json", ...args], how).stdout);
  const findings = (args, how) => report(args, how).diagnostics.map((found) => `${found.severity} ${found.rule}`);

  test("the config file is the nearest above the input, or else above the working folder", () => {
    const cwd = folderWith({
      ".kubefit.yaml": "kubernetes: 1.30",
      "a.yaml": valid,
      "old/.kubefit.yaml": Buffer.from("\ufeffkubernetes: 1.20\r\n", "utf16le"),
      "old/deep/b.yaml": valid,
    });
    const release = (...args) => report(args, { cwd, input: valid }).kubernetes;
    assert.equal(release("a.yaml"), "1.30");
    assert.equal(release("old/deep/b.yaml", "old/deep"), "1.20");
    assert.equal(release("old/../a.yaml"), "1.30");
    assert.equal(release("-"), "1.30");
    assert.equal(release(folderWith({ "elsewhere.yaml": valid })), "1.30");
    assert.equal(report(["b.yaml"], { cwd: join(cwd, "old/deep") }).kubernetes, "1.20");
    assert.equal(release("a.yaml", "--config", "old/.kubefit.yaml"), "1.20");
    assert.notEqual(release("a.yaml", "--no-config"), "1.30");
    assert.deepEqual(findings(["old"], { cwd }), []);
  });

  const nested = {
    ".kubefit.yaml": "kubernetes: '1.30'\nskipPaths: ['*.draft.yaml']",
    "a.yaml": oldBudget,
    "old/.kubefit.yaml": "kubernetes: '1.20'",
    "old/b.yaml": oldBudget,
    "old/c.draft.yaml": "a: [",
    "vendor/.kubefit.yaml": "skipPaths: [d.yaml]",
    "vendor/d.yaml": oldBudget,
  };

  test("each file is checked under its nearest config file, however it was named", () => {
    for (const paths of [["."], ["a.yaml", "old/b.yaml", "vendor"], ["--separately", "."]]) {
      const { kubernetes, diagnostics, summary } = report(paths, { files: nested });
      assert.deepEqual(
        [kubernetes, diagnostics.map(({ file }) => file), summary.objects],
        ["1.30, 1.20", ["a.yaml"], 2],
      );
    }
    assert.equal(report([".", "--config", ".kubefit.yaml"], { files: nested }).summary.refused, 3);
    assert.equal(JSON.parse(kubefit(["versions", ".", "-o", "json"], { files: nested }).stdout).at(-1).errors, 2);
  });

  test("fix migrates each file for its own release, and none that its config file skips", () => {
    const cwd = folderWith(nested);
    assert.equal(kubefit(["fix", "."], { cwd }).status, 0);
    const changed = Object.keys(nested).filter((path) => readFileSync(join(cwd, path), "utf8") !== nested[path]);
    assert.deepEqual(changed, ["a.yaml"]);
  });

  test("plan takes the files of one config file", () => {
    const { status, stderr } = kubefit(["plan", "."], { files: nested });
    assert.equal(status, 2);
    assert.match(stderr, /`a\.yaml` and `old\/b\.yaml` do not share a config file/);
  });

  test("a path with no config file joins the other paths", () => {
    const files = { "crds/a.yaml": widgetDefinition, "app/.kubefit.yaml": "eachFile: true", "app/b.yaml": widget };
    assert.deepEqual(findings(["crds", "app"], { files }), []);
  });

  test("flags override it", () => {
    const config = "{kubernetes: '1.21', fresh: true, installed: [crds], rules: {api-deprecated: note}}";
    const cwd = folderWith({
      "app/.kubefit.yaml": config,
      "app/crds/widget.yaml": widgetDefinition,
      "app/a.yaml": `${oldBudget}---\n${widget}`,
      "valid.yaml": valid,
    });
    const found = (...flags) => findings(["app/a.yaml", ...flags], { cwd }).join(", ");
    assert.equal(found(), "note api-deprecated");
    assert.equal(found("-k", "1.25"), "error api-removed");
    assert.equal(found("--rules", "crd-missing=off"), "note api-deprecated");
    const withoutCrd = ["--rules", "api-deprecated=off", "--installed", "valid.yaml"];
    assert.equal(found(...withoutCrd), "error crd-missing");
    assert.equal(found(...withoutCrd, "--fresh=false"), "warning crd-missing");
  });

  test("paths and kinds are skipped", () => {
    const cwd = folderWith({
      ".kubefit.yaml": "skipPaths: [app/legacy]\nskipKinds: [Widget]",
      "app/legacy/a.yaml": oldBudget,
      "app/b.yaml": widget,
    });
    assert.match(kubefit(["check", "."], { cwd }).stdout, /^Kubernetes .*: no errors; 1 object read, 1 skipped\n$/);
    assert.equal(kubefit(["check", "legacy/a.yaml"], { cwd: join(cwd, "app") }).status, 0);
    assert.deepEqual(findings([".", "--skip-paths", "b.*"], { cwd }), ["error api-removed"]);
    assert.deepEqual(findings([".", "--skip-paths", ""], { cwd }), ["error api-removed"]);
    assert.deepEqual(findings([".", "--skip-kinds", ""], { cwd }), ["warning crd-missing"]);
  });

  test("a comment silences a finding in every subcommand", () => {
    const input = `${widget.replace("Widget", "Widget # kubefit-ignore: crd-missing")}---\n${valid}`;
    const json = (subcommand) => JSON.parse(kubefit([subcommand, "--fresh", "-o", "json"], { input }).stdout);
    assert.deepEqual(json("check").diagnostics, []);
    assert.equal(json("versions").at(-1).errors, 0);
    assert.equal(json("plan").stages.flatMap(({ objects }) => objects).length, 2);
  });

  for (const [config, message] of [
    ["fresh: true\nkubernets: 1.30", "2:1: unknown key `kubernets`: did you mean `kubernetes`?"],
    ["installed:\n- missing", "2:3: cannot read `missing`: no such file or folder"],
  ]) {
    test(`a mistake has its line: ${message}`, () => {
      const result = kubefit(["check", "a.yaml"], { files: { ".kubefit.yaml": config, "a.yaml": valid } });
      assert.deepEqual(result, { status: 2, stdout: "", stderr: `error: .kubefit.yaml:${message}\n` });
    });
  }
});

test("the package's JSON Schema agrees with the command, and the manual's example has every key", () => {
  const schema = readFileSync(createRequire(import.meta.url).resolve("kubefit/config.schema.json"), "utf8");
  assert.equal(commands.native(["config-schema"]).stdout, schema);
  const isValid = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(schema));
  const [example] = examplesIn("configuration.md", "yaml");
  assert.deepEqual(Object.keys(parse(example)).sort(), Object.keys(JSON.parse(schema).properties));

  const mistakes = ["kubernetes: latest", "applier: helm", "rules: {nope: off}", "featureGates: {A: true}", "a: 1"];
  for (const config of [example, "kubernetes: 1.30", ...mistakes]) {
    const files = {
      ".kubefit.yaml": config,
      "a.yaml": valid,
      "cluster/crds/a.yaml": widgetDefinition,
      "schemas/a": "",
    };
    const isAccepted = commands.native(["check", "a.yaml"], { files }).status !== 2;
    assert.deepEqual([isValid(parse(config)), isAccepted], Array(2).fill(!mistakes.includes(config)), config);
  }
});
