// What a real disk holds, and what a run must leave as it was.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, forEachCommand, oldBudget, valid, widgetDefinition } from "./support.js";

const migrated = oldBudget.replace("v1beta1", "v1");
const read = (cwd, name) => fs.readFileSync(join(cwd, name), "utf8");
const python = (cwd, line) => execFileSync("python3", ["-c", `import os; ${line}`], { cwd, encoding: "utf8" });

forEachCommand((kubefit) => {
  const findings = (args, how) =>
    JSON.parse(kubefit([...args, "-o", "json"], how).stdout).diagnostics.map(
      ({ severity, rule, file, range }) => `${severity} ${rule} ${file}:${range.start.line}`,
    );

  test("pipes, dangling links, .git and node_modules do not stop the check of a folder", () => {
    const cwd = folderWith({ "a.yaml": valid, ".git/b.json": "{", "node_modules/c/d.json": "{" });
    execFileSync("mkfifo", ["pipe.yaml"], { cwd });
    const links = { ".#a.yaml": "nobody@host.1", "folder.yaml": ".", "loop.yaml": "loop.yaml", "to.yaml": "pipe.yaml" };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(cwd, name));
    assert.equal(kubefit(["check", "."], { cwd }).status, 0);
    const { status, stdout, stderr } = kubefit(["check", "--plain", "."], { cwd });
    assert.deepEqual([status, stdout.includes("1 object read")], [0, true]);
    assert.deepEqual(stderr.match(/(?<=^warning: ).*(?=, so it was not read$)/gm), [
      "`.#a.yaml` is a link that leads nowhere",
      "`folder.yaml` is a link to a folder",
      "`loop.yaml` is a link that leads nowhere",
      "`pipe.yaml` is a pipe, socket or device",
      "`to.yaml` is a pipe, socket or device",
    ]);
    assert.equal(kubefit(["check", "node_modules"], { cwd }).status, 1);
    assert.equal(kubefit(["check", ".#a.yaml"], { cwd }).status, 2);
  });

  test("a pipe that is named is read, but not fixed", () => {
    const run = (subcommand) =>
      execFileSync("bash", ["-c", `"$@" ${subcommand} <(cat a.yaml) 2>&1; echo $?`, "bash", ...kubefit.argv], {
        cwd: folderWith({ "a.yaml": oldBudget }),
        encoding: "utf8",
      });
    assert.match(run("check"), /api-removed[\s\S]*\n1\n$/);
    assert.match(run("fix"), /give a pipe as `-`\n2\n$/);
  });

  test("a file past the size limit is refused unread, and hides nothing in the others", () => {
    const cwd = folderWith({ "huge.yaml": "", "old.yaml": oldBudget });
    const size = 2 ** 36;
    fs.truncateSync(join(cwd, "huge.yaml"), size);
    const refusal = "error limit-exceeded huge.yaml:1";
    assert.deepEqual(findings(["check", "."], { cwd }), [refusal, "error api-removed old.yaml:1"]);
    assert.deepEqual(findings(["fix", "."], { cwd }), [refusal]);
    assert.equal(fs.statSync(join(cwd, "huge.yaml")).size, size);
    assert.deepEqual(findings(["check", "/dev/zero"]), ["error limit-exceeded /dev/zero:1"]);
  });

  test("a value that is not UTF-8 gets a warning, and a comment does not", () => {
    const input = Buffer.from(`# café\n${valid}data:\n  a: |\n    tea\n    café\n`, "latin1");
    assert.deepEqual(findings(["check"], { input }), ["warning encoding-invalid <stdin>:9"]);
  });

  test("an installed path that holds no object is reported", () => {
    const files = { "a.yaml": valid, "empty.yaml": "", "crds/a.yaml": "", "crds/b.yaml": widgetDefinition };
    const run = (...flags) => kubefit(["check", "a.yaml", ...flags], { files });
    const warning = (path) => `warning: \`${path}\` holds no object, so nothing from it counts as installed\n`;
    assert.equal(run("--installed", "crds", "--installed", "empty.yaml").stderr, warning("empty.yaml"));
    assert.equal(run("--installed", "-").stderr, warning("-"));
    files[".kubefit.yaml"] = "installed: [crds, empty.yaml]";
    assert.deepEqual([run().status, run().stderr], [0, warning("empty.yaml")]);
  });

  test("what an interrupted run left blocks no later one, and is removed only if nothing is lost", () => {
    const left = { "a.yaml.kubefit-new": migrated.slice(0, 20), "b.yaml.kubefit-new": valid };
    const cwd = folderWith({ "a.yaml": oldBudget, "b.yaml": oldBudget.replace("web", "b"), ...left });
    const { status, stderr } = kubefit(["fix", "."], { cwd });
    assert.deepEqual([status, fs.readdirSync(cwd)], [0, ["a.yaml", "b.yaml", "b.yaml.kubefit-new"]]);
    assert.deepEqual([read(cwd, "b.yaml"), read(cwd, "b.yaml.kubefit-new")], [migrated.replace("web", "b"), valid]);
    assert.match(stderr, /^warning: `.*b\.yaml\.kubefit-new` is left from an interrupted run/);
  });

  test("hard links keep sharing the text", () => {
    for (const paths of [["a.yaml"], ["a.yaml", "b.yaml"]]) {
      const cwd = folderWith({ "a.yaml": oldBudget });
      fs.linkSync(join(cwd, "a.yaml"), join(cwd, "b.yaml"));
      assert.equal(kubefit(["fix", ...paths], { cwd }).status, 0);
      assert.deepEqual([read(cwd, "b.yaml"), fs.statSync(join(cwd, "b.yaml")).nlink], [migrated, 2]);
      assert.deepEqual(fs.readdirSync(cwd), ["a.yaml", "b.yaml"]);
    }
  });

  test("extended attributes stay", () => {
    const cwd = folderWith({ "a.yaml": oldBudget });
    const onMac = (...words) => execFileSync("xattr", [...words, "a.yaml"], { cwd, encoding: "utf8" });
    const isMac = process.platform === "darwin";
    if (isMac) onMac("-w", "user.team", "shop");
    else python(cwd, "os.setxattr('a.yaml', 'user.team', b'shop')");
    kubefit(["fix", "a.yaml"], { cwd });
    const kept = isMac ? onMac("-p", "user.team") : python(cwd, "print(os.getxattr('a.yaml', 'user.team').decode())");
    assert.deepEqual([read(cwd, "a.yaml"), kept], [migrated, "shop\n"]);
  });

  test("the owner and the group stay", () => {
    const cwd = folderWith({ "a.yaml": oldBudget });
    // Root gives the file away, and anyone else gives it to another of their groups.
    const otherGroup = process.getgroups().find((group) => group !== process.getgid()) ?? process.getgid();
    const owners = process.getuid() === 0 ? [1234, 2000] : [process.getuid(), otherGroup];
    fs.chownSync(join(cwd, "a.yaml"), ...owners);
    kubefit(["fix", "a.yaml"], { cwd });
    const { uid, gid } = fs.statSync(join(cwd, "a.yaml"));
    assert.deepEqual([read(cwd, "a.yaml"), uid, gid], [migrated, ...owners]);
  });
});
