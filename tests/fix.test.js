import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Checker, check, fix } from "kubefit";
import { folderWith, forEachCommand, oldBudget, oldWebhook, valid } from "./support.js";

const old = `# café 😀\n${oldBudget}`;
const migrated = old.replace("v1beta1", "v1");
const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");

const onWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
const waysToSave = {
  "UTF-8": (text) => Buffer.from(text),
  "no last line break": (text) => Buffer.from(text.trimEnd()),
  "UTF-8 with a mark": (text) => Buffer.from(onWindows(text)),
  "UTF-16LE": (text) => Buffer.from(onWindows(text), "utf16le"),
  "UTF-16BE": (text) => Buffer.from(onWindows(text), "utf16le").swap16(),
};

test("JavaScript gets every file back, with what was done", () => {
  const input = [
    { name: "old.yaml", text: old },
    { name: "valid.yaml", text: valid },
  ];
  const { files, applied, diagnostics } = new Checker().fix(input);
  assert.deepEqual(files, [{ name: "old.yaml", text: migrated }, input[1]]);
  assert.deepEqual([applied.map(({ rule }) => rule), diagnostics], [["api-removed"], []]);
});

test("JavaScript guesses only when asked to", () => {
  assert.equal(fix(oldWebhook).files[0].text, oldWebhook);
  assert.match(fix(oldWebhook, { kubernetes: "1.34", unsafe: true }).files[0].text, /sideEffects: None/);
  assert.throws(() => new Checker().fix(oldWebhook, { unsafe: "no" }), /how must be/);
});

test("JavaScript can ask for one fix", () => {
  const text = `${old}---\n${oldWebhook}`;
  const only = check(text).diagnostics[1];
  const { files, applied } = fix(text, { only });
  assert.deepEqual([applied.map(({ safe }) => safe), files[0].text.startsWith(old)], [[false], true]);
  assert.throws(() => fix(text, { only: "api-removed" }), /only must be a diagnostic/);
});

const overlay = (version) => `resources: [../../base]
patches:
  - target: {version: ${version}, kind: PodDisruptionBudget}
    path: patch.yaml
`;
const project = {
  "app/base/kustomization.yaml": "resources: [budget.yaml]\n",
  "app/base/budget.yaml": old,
  "app/overlays/prod/kustomization.yaml": overlay("v1beta1"),
  "app/overlays/prod/patch.yaml": "- {op: replace, path: /spec/minAvailable, value: 2}\n",
};

test("JavaScript leaves a base whose overlay is only context", () => {
  const [kustomization, base, ...others] = Object.entries(project).map(([name, text]) => ({ name, text }));
  assert.deepEqual(fix([base], { context: { files: [kustomization, ...others] } }).applied, []);
});

test("a finding that is silenced or off is not fixed", () => {
  const ignored = `# kubefit-ignore: api-removed\n${old}`;
  assert.equal(fix(ignored).files[0].text, ignored);
  assert.equal(fix(old, { rules: { "api-removed": "off" } }).files[0].text, old);
  assert.equal(fix(old, { skipKinds: ["PodDisruptionBudget"] }).files[0].text, old);
});

forEachCommand((kubefit) => {
  test("fix changes what it must, says so, and has nothing to do the second time", () => {
    const cwd = folderWith({ "old.yaml": old, "valid.yaml": valid });
    const untouched = statSync(join(cwd, "valid.yaml")).ino;
    const { status, stdout, stderr } = kubefit(["fix", "."], { cwd });
    assert.deepEqual([status, stderr, read(cwd, "old.yaml")], [0, "", migrated]);
    assert.match(stdout, /^old\.yaml: PodDisruptionBudget web: .*policy\/v1.*\nMade 1 repair\n.*no errors/);
    assert.equal(statSync(join(cwd, "valid.yaml")).ino, untouched);
    assert.match(kubefit(["fix", "."], { cwd }).stdout, /^No fix applies\n/);
    assert.deepEqual(readdirSync(cwd), ["old.yaml", "valid.yaml"]);
  });

  test("overlays are found beside a base, however that is named", () => {
    const folder = folderWith(project);
    symlinkSync("app/base", join(folder, "link"));
    for (const [cwd, path] of [
      [".", "app/base"],
      [".", "link/budget.yaml"],
      ["app/base", "."],
      ["app/overlays", join(folder, "app/base")],
    ]) {
      const { status, stdout } = kubefit(["fix", path], { cwd: join(folder, cwd) });
      assert.deepEqual([status, read(folder, "app/base/budget.yaml")], [1, old]);
      assert.match(stdout, /prod\/kustomization\.yaml` would have to change with it/);
    }
    assert.equal(kubefit(["fix", "app"], { cwd: folder }).status, 0);
    assert.equal(read(folder, "app/base/budget.yaml"), migrated);
    assert.equal(read(folder, "app/overlays/prod/kustomization.yaml"), overlay("v1"));
  });

  test("in a repository, an overlay is found however far away it is", () => {
    const far = "resources: [../../../../../../a/b/c/budget.yaml]\npatches: [{path: patch.yaml}]\n";
    const cwd = folderWith({
      ".git/HEAD": "",
      "a/b/c/budget.yaml": old,
      "d/e/f/g/h/i/kustomization.yaml": far,
      "d/e/f/g/h/i/patch.yaml": old,
    });
    for (const file of ["a/b/c/budget.yaml", "d/e/f/g/h/i/patch.yaml"]) {
      kubefit(["fix", file], { cwd });
      assert.equal(read(cwd, file), old);
    }
  });

  test("a guess needs --unsafe, and what is left gives exit 1", () => {
    const cwd = folderWith({ "a.yaml": oldWebhook });
    const { status, stdout } = kubefit(["fix", "a.yaml"], { cwd });
    assert.deepEqual([status, read(cwd, "a.yaml")], [1, oldWebhook]);
    assert.match(stdout, /This is left:\n\nerror\[api-removed\][\s\S]*`kubefit fix --unsafe` repairs 1 finding/);
    assert.match(kubefit(["fix", "--unsafe", "a.yaml"], { cwd }).stdout, /\(unsafe\) [\s\S]*verify the 1 marked/);
    assert.match(read(cwd, "a.yaml"), /sideEffects: None/);
  });

  test("--output json prints what fix() returns", () => {
    const { stdout } = kubefit(["fix", "a.yaml", "-o", "json"], { files: { "a.yaml": old } });
    assert.deepEqual(JSON.parse(stdout), fix([{ name: "a.yaml", text: old }]));
  });

  for (const [way, save] of Object.entries(waysToSave)) {
    test(`${way} is kept, in a file and in a pipe`, () => {
      const cwd = folderWith({ "a.yaml": save(old) });
      kubefit(["fix", "a.yaml"], { cwd });
      assert.deepEqual(readFileSync(join(cwd, "a.yaml")), save(migrated));
      for (const input of [save(old), save(migrated)]) {
        assert.deepEqual(kubefit(["fix"], { input, encoding: "buffer" }).stdout, save(migrated));
      }
    });
  }

  test("--diff writes nothing, and git can apply it", () => {
    for (const save of Object.values(waysToSave).slice(0, 3)) {
      const [before, after] = [old, migrated].map((text) =>
        save(`${text}---\n${valid}---\n${text.replace("web", "b")}`),
      );
      const cwd = folderWith({ "a b.yaml": before });
      const { status, stdout, stderr } = kubefit(["fix", "--diff", "a b.yaml"], { cwd });
      assert.deepEqual([status, readFileSync(join(cwd, "a b.yaml"))], [1, before]);
      assert.match(stderr, /Would make 2 repairs/);
      execFileSync("git", ["apply", "-p0", "--whitespace=nowarn"], { cwd, input: stdout });
      assert.deepEqual(readFileSync(join(cwd, "a b.yaml")), after);
      assert.equal(kubefit(["fix", "--diff", "a b.yaml"], { cwd }).status, 0);
    }
  });

  test("the mode and a symbolic link are kept", () => {
    const cwd = folderWith({ "real/a.yaml": old });
    chmodSync(join(cwd, "real/a.yaml"), 0o660);
    symlinkSync("real/a.yaml", join(cwd, "link.yaml"));
    assert.equal(kubefit(["fix", "."], { cwd }).status, 0);
    assert.ok(lstatSync(join(cwd, "link.yaml")).isSymbolicLink());
    assert.deepEqual([read(cwd, "real/a.yaml"), statSync(join(cwd, "real/a.yaml")).mode & 0o777], [migrated, 0o660]);
  });

  /** `b.yaml` cannot be written, so `a.yaml` must stay too. */
  function assertNothingIsLost(second, run, message) {
    const cwd = folderWith({ "a.yaml": old, "b.yaml": second });
    const { status, stderr } = run(cwd);
    assert.deepEqual([status, readdirSync(cwd), read(cwd, "a.yaml")], [2, ["a.yaml", "b.yaml"], old]);
    assert.deepEqual(readFileSync(join(cwd, "b.yaml")), Buffer.from(second));
    assert.match(stderr, message);
  }

  test("a read-only file stops it", () => {
    const run = (cwd) => {
      chmodSync(join(cwd, "b.yaml"), 0o444);
      return kubefit(["fix", "."], { cwd });
    };
    assertNothingIsLost(old, run, /^error: cannot write `b\.yaml`: it is read-only, so no file was changed\n$/);
  });

  test("a write that fails half-way stops it", () => {
    const limited = ["-c", `trap '' XFSZ; ulimit -f 4; exec "$@"`, "sh", ...kubefit.argv, "fix", "."];
    const run = (cwd) => spawnSync("sh", limited, { cwd, encoding: "utf8" });
    assertNothingIsLost(old + "# padding\n".repeat(1000), run, /cannot write `b\.yaml`: it is too large/);
  });

  test("bytes that it could not write back stop it", () => {
    const latin = Buffer.from(`${oldBudget}# café\n`, "latin1");
    assertNothingIsLost(latin, (cwd) => kubefit(["fix", "."], { cwd }), /b\.yaml:9: this line is not valid UTF-8/);
  });

  test("a file that SOPS has encrypted gets one note, and stays as it is", () => {
    const cipher = "ENC[AES256_GCM,data:MQ==,iv:aXY=,tag:dGFn,type:int]";
    const encrypted = `${oldBudget.replace(": 1", `: ${cipher}`)}sops:\n  mac: ${cipher}\n`;
    const cwd = folderWith({ "a.enc.yaml": encrypted });
    for (const subcommand of ["check", "fix"]) {
      const { status, stdout } = kubefit([subcommand, "a.enc.yaml"], { cwd });
      assert.match(stdout, /note\[file-encrypted\][\s\S]*no errors, 1 note;/);
      assert.deepEqual([status, read(cwd, "a.enc.yaml")], [0, encrypted]);
    }
  });

  test("standard input and files do not mix", () => {
    const { status, stderr } = kubefit(["fix", "-", "a.yaml"], { files: { "a.yaml": old }, input: old });
    assert.deepEqual([status, stderr], [2, "error: fix either standard input or files, not both at once\n"]);
  });
});
