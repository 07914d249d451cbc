import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Checker, plan } from "kubefit";
import { folderWith, forEachCommand, oldBudget, valid, widget, widgetDefinition } from "./support.js";

const bundle = `# the first one\n${widget}---\n${widgetDefinition}`;
const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: hunter2}\n";
const files = { "app.yaml": bundle, "valid.yaml": valid };

test("JavaScript gets the stages, with their waits and their own text", () => {
  const { stages, diagnostics } = new Checker().plan(bundle);
  assert.deepEqual(
    stages.map(({ manifest, waits }) => [manifest, waits.map(({ kind, name }) => `${kind} ${name}`)]),
    [
      [`---\n${widgetDefinition}`, ["CustomResourceDefinition widgets.example.com"]],
      [`---\n# the first one\n${widget}`, []],
    ],
  );
  assert.deepEqual(diagnostics, []);
});

/** Runs a plan's script with `echo` for kubectl. */
function runScript(input, options, variables) {
  const cwd = folderWith(Object.fromEntries(plan(input, options).files.map(({ name, text }) => [name, text])));
  const env = { ...process.env, KUBECTL: "echo", ...variables };
  return spawnSync("sh", ["apply.sh"], { cwd, env, encoding: "utf8" });
}

test("the script of an incomplete plan says what is missing, and stops unless told to go on", () => {
  const input = [{ name: "it's $(exit 9).yaml", text: `${oldBudget}---\n${valid}` }];
  const stopped = runScript(input);
  assert.deepEqual([stopped.status, stopped.stdout], [1, ""]);
  assert.match(stopped.stderr, /^Left out: PodDisruptionBudget web at it's \$\(exit 9\)\.yaml:1: /);
  const allowed = runScript(input, {}, { ALLOW_INCOMPLETE: "1" });
  assert.deepEqual([allowed.status, allowed.stdout], [0, "Stage 1 of 1\napply -f 01.yaml\n"]);
});

test("the script states what it assumes, and forces conflicts only when asked", () => {
  const options = { applier: "kubectl-server-side", namespace: "shop" };
  const { stdout } = runScript(valid, options);
  assert.match(stdout, /^This plan assumes that the namespace `shop` exists\n.*\napply --server-side --namespace/);
  assert.match(runScript(valid, options, { FORCE_CONFLICTS: "1" }).stdout, /apply --server-side --force-conflicts /);
});

forEachCommand((kubefit) => {
  const planInto = (cwd, path) => kubefit(["plan", path, "--out", "out"], { cwd });
  const written = (cwd) => readdirSync(join(cwd, "out"));

  test("plan prints the stages", () => {
    const { status, stdout } = kubefit(["plan", "app.yaml"], { files });
    assert.equal(status, 0);
    assert.match(
      stdout,
      /^Stage 1: .*\n.*widgets\.example\.com\nThen wait for:\n[\s\S]*Stage 2: .*\n {2}Widget first\n/,
    );
    const json = JSON.parse(kubefit(["plan", "app.yaml", "-o", "json"], { files }).stdout);
    assert.deepEqual(json, plan([{ name: "app.yaml", text: bundle }]));
  });

  test("an object that no order can save is left out, with exit 1", () => {
    const { status, stdout } = kubefit(["plan"], { input: `${oldBudget}---\n${valid}` });
    assert.equal(status, 1);
    assert.match(stdout, /1 object in 1 stage; 1 left out/);
  });

  test("an encrypted object is left out, with exit 1", () => {
    const { status, stdout } = kubefit(["plan"], { input: `${secret}sops: {mac: "ENC[a]"}\n---\n${valid}` });
    assert.equal(status, 1);
    assert.match(stdout, /Left out:\n {2}Secret login at .*: it is encrypted/);
  });

  test("input that cannot be read leaves an earlier plan as it is", () => {
    const cwd = folderWith({ ...files, "broken.yaml": `${valid}---\na: b: c\n` });
    const contents = () => written(cwd).map((name) => readFileSync(join(cwd, "out", name), "utf8"));
    planInto(cwd, "app.yaml");
    const before = contents();
    const { status, stderr } = planInto(cwd, "broken.yaml");
    assert.deepEqual([status, contents()], [1, before]);
    assert.match(stderr, /^warning: .*earlier plan.*\n$/);
  });

  test("a stage with a Secret is for its owner alone, even if the one before it was not", () => {
    const cwd = folderWith({ ...files, "secret.yaml": secret });
    planInto(cwd, "valid.yaml");
    chmodSync(join(cwd, "out/01.yaml"), 0o644);
    planInto(cwd, "secret.yaml");
    assert.equal(statSync(join(cwd, "out/01.yaml")).mode & 0o777, 0o600);
  });

  test("--out writes the plan's files, and leaves no stage of an earlier plan", () => {
    const cwd = folderWith({ ...files, "out/03.yaml": valid });
    assert.equal(planInto(cwd, "app.yaml").stderr, "To apply it, run: sh out/apply.sh\n");
    assert.deepEqual(written(cwd), ["01.yaml", "02.yaml", "03.yaml", "apply.sh"]);
    for (const { name, text } of plan(bundle).files) assert.equal(readFileSync(join(cwd, "out", name), "utf8"), text);

    copyFileSync(join(cwd, "out/02.yaml"), join(cwd, "out/kept.yaml"));
    assert.equal(planInto(cwd, "valid.yaml").status, 0);
    assert.deepEqual(written(cwd), ["01.yaml", "03.yaml", "apply.sh", "kept.yaml"]);
  });

  test("an earlier plan is no part of the input", () => {
    const cwd = folderWith(files);
    assert.deepEqual(planInto(cwd, "."), planInto(cwd, "."));
    assert.match(planInto(cwd, "out").stderr, /nothing to plan/);
  });

  for (const [what, make] of Object.entries({
    file: (path) => writeFileSync(path, valid),
    "broken link": (path) => symlinkSync("nowhere", path),
  })) {
    test(`--out writes nothing if the user's ${what} is in the way`, () => {
      const cwd = folderWith({ ...files, "out/notes.txt": "" });
      make(join(cwd, "out/02.yaml"));
      const { status, stderr } = planInto(cwd, "app.yaml");
      assert.deepEqual([status, written(cwd)], [2, ["02.yaml", "notes.txt"]]);
      assert.match(stderr, /`out\/02\.yaml` is not from an earlier plan/);
    });
  }

  test("--out cannot be a file", () => {
    const { status, stderr } = kubefit(["plan", "app.yaml", "--out", "valid.yaml"], { files });
    assert.deepEqual([status, stderr.includes("a file of that name is in the way")], [2, true]);
  });
});
