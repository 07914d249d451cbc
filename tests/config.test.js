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
    assert.match(kubefit(["check", "a.yaml", "old"], { cwd }).stderr, /`\.kubefit\.yaml` and `old\/\.kubefit\.yaml`/);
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
  assert.deepEqual(Object.keys(parse(example)), Object.keys(JSON.parse(schema).properties));

  const mistakes = ["kubernetes: latest", "applier: helm", "rules: {nope: off}", "featureGates: {A: true}", "a: 1"];
  for (const config of [example, "kubernetes: 1.30", ...mistakes]) {
    const files = { ".kubefit.yaml": config, "a.yaml": valid, "cluster/crds/a.yaml": widgetDefinition };
    const isAccepted = commands.native(["check", "a.yaml"], { files }).status !== 2;
    assert.deepEqual([isValid(parse(config)), isAccepted], Array(2).fill(!mistakes.includes(config)), config);
  }
});
