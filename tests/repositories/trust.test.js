// A repository can make kubefit neither run, download, write nor read anything outside it.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { test } from "node:test";
import { folderWith, forEachCommand, oldBudget, valid } from "../support.js";
import { ask, chart, found, git, repositoryWith } from "./support.js";

const overlay = (more) => ({ "kustomization.yaml": `resources:\n- budget.yaml\n${more}`, "budget.yaml": oldBudget });

forEachCommand((kubefit) => {
  const [command, ...leading] = kubefit.argv;
  const words = [...leading, "check", "--output", "json", "."];
  const checkWith = (cwd, variables, ...more) =>
    JSON.parse(spawnSync(command, [...words, ...more], { cwd, env: { ...process.env, ...variables } }).stdout);

  test("nothing is downloaded without the flag", async (context) => {
    let requests = 0;
    const server = createServer((_, response) => response.end(valid, () => requests++)).listen(0, "127.0.0.1");
    context.after(() => server.close());
    await once(server, "listening");
    const url = `http://127.0.0.1:${server.address().port}/a.yaml`;
    const check = (cwd, ...more) =>
      new Promise((resolve) =>
        execFile(command, [...words, ...more], { cwd }, (_, output) => resolve(JSON.parse(output))),
      );

    const everywhere = repositoryWith({
      ...overlay(
        `- ${url}\nPatches: [{path: "${url}"}]\ntransformers: [patch.yaml]\nconfigMapGenerator: [{name: a, files: ["a=${url}"]}]\n`,
      ),
      "patch.yaml": `{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: "${url}"}`,
      "web/Chart.yaml": chart("web"),
      "web/values.schema.json": JSON.stringify({ $ref: url }),
    });
    assert.deepEqual([found(await check(everywhere)), requests], [["api-removed budget.yaml"], 0]);

    const allowed = await check(repositoryWith(overlay(`- ${url}\n`)), "--allow-downloads");
    assert.deepEqual([allowed.summary.objects, allowed.summary.incompleteBundles], [2, 0]);
  });

  test("no plugin runs, and nothing is left in the repository or among the temporary files", () => {
    const marker = join(folderWith(), "ran");
    const annotations = { "config.kubernetes.io/function": "exec: {path: ./plugin.sh}" };
    const cwd = repositoryWith({
      ...overlay("generators: [plugin.yaml]\n"),
      "plugin.yaml": JSON.stringify({
        apiVersion: "example.com/v1",
        kind: "Plugin",
        metadata: { name: "a", annotations },
      }),
      "plugin.sh": `#!/bin/sh\ntouch ${marker}\n`,
    });
    chmodSync(join(cwd, "plugin.sh"), 0o755);
    const [before, TMPDIR] = [git(cwd, "status", "--porcelain"), folderWith()];
    const report = checkWith(cwd, { TMPDIR });
    assert.deepEqual(found(report, "error", "note"), [
      "api-removed budget.yaml",
      "bundle-unchecked kustomization.yaml",
    ]);
    assert.deepEqual([existsSync(marker), git(cwd, "status", "--porcelain"), readdirSync(TMPDIR)], [false, before, []]);
  });

  test("no file outside the repository is read", () => {
    const outside = join(folderWith({ "a.yaml": valid }), "a.yaml");
    const cwd = repositoryWith(
      overlay(`- link.yaml\n- ${outside}\n- ../${relative(join(outside, "../.."), outside)}\n`),
    );
    symlinkSync(outside, join(cwd, "link.yaml"));
    const report = ask(kubefit, cwd, "check", ".");
    assert.deepEqual([report.summary.objects, found(report, "note").length], [1, 3]);
  });

  test("without the programs, resources are checked as written and the rest is counted", () => {
    const cwd = repositoryWith({ ...overlay(""), "web/Chart.yaml": chart("web") });
    const report = checkWith(cwd, { PATH: folderWith() });
    assert.deepEqual(found(report, "error", "note"), [
      "api-removed budget.yaml",
      "bundle-unchecked kustomization.yaml",
      "bundle-unchecked web/Chart.yaml",
    ]);
    assert.deepEqual([report.summary.incompleteBundles, report.summary.unchecked], [2, 1]);
  });

  test("a render that fails shows no Secret's value", () => {
    const cwd = repositoryWith({
      "literal/kustomization.yaml": "secretGenerator: [{name: a, literals: [hunter2]}]",
      "env/kustomization.yaml": "secretGenerator: [{name: a, envs: [a.env]}]",
      "env/a.env": Buffer.from("A=hunter2\n\xff=hunter2", "latin1"),
      "web/Chart.yaml": chart("web"),
      "web/values.yaml": "password: hunter2",
      "web/values.schema.json": JSON.stringify({ properties: { password: { pattern: "^x" } } }),
      "web/templates/a.yaml": "apiVersion: v1\nkind: Secret\nstringData: {a: {{ .Values.password }} }",
      "broken/Chart.yaml": chart("broken"),
      "broken/values.yaml": "password: hunter2: a",
    });
    const { stdout } = kubefit(["check", "."], { cwd });
    assert.match(stdout, /4 errors/);
    assert.doesNotMatch(stdout, /hunter2|104 117 110/);
  });

  test("a render that does not end is stopped", () => {
    const endless = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}";
    const cwd = repositoryWith({ "Chart.yaml": chart("web"), "templates/a.yaml": endless });
    assert.match(checkWith(cwd, {}, "--render-timeout", "1").diagnostics[0].message, /`helm` took too long/);
  });
});
