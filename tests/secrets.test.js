// What the hosts do about Secrets. The engine's tests try every way to write and to damage one.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { mayHoldSecret } from "kubefit";
import { folderWith, forEachCommand, oldBudget, valid } from "./support.js";

const secret = (label, value) =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n  labels:\n    tier: ${label}\nstringData:\n  pin: ${value}\n`;

test("JavaScript can ask whether a text might hold a Secret", () => {
  assert.deepEqual([secret("a", "b"), '{"kind":"secret"', valid].map(mayHoldSecret), [true, true, false]);
});

forEachCommand((kubefit) => {
  /** What `--diff` prints for a text, and what git makes of the text with it. */
  function preview(text, ...gitFlags) {
    const cwd = folderWith({ "app.yaml": text });
    const result = kubefit(["fix", "--diff", "app.yaml"], { cwd });
    assert.doesNotMatch(result.stdout + result.stderr, /7719442211/);
    if (result.stdout) execFileSync("git", ["apply", "-p0", ...gitFlags], { cwd, input: result.stdout });
    return { ...result, patched: readFileSync(join(cwd, "app.yaml"), "utf8") };
  }

  test("a diff has no Secret's value for context, and still applies", () => {
    const { patched, stderr } = preview(`${secret("1", "x7719442211")}---\n${oldBudget}`);
    assert.equal(patched, `${secret('"1"', "x7719442211")}---\n${oldBudget.replace("v1beta1", "v1")}`);
    assert.doesNotMatch(stderr, /^warning: /m);
  });

  test("a diff leaves out a repair inside a Secret's data, and says so", () => {
    const { status, patched, stderr } = preview(secret("1", "7719442211"));
    assert.deepEqual([status, patched], [1, secret('"1"', "7719442211")]);
    assert.match(stderr, /^warning: the diff leaves out repairs in `app.yaml`/m);
  });

  test("a diff that a Secret leaves no context says how to apply it", () => {
    const text = secret("1", "a").replace("stringData", "# It was 7719442211.\nstringData");
    const { patched, stderr } = preview(text, "--unidiff-zero");
    assert.equal(patched, text.replace("tier: 1", 'tier: "1"'));
    assert.match(stderr, /--unidiff-zero/);
  });
});
