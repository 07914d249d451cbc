// From an error to its cause, through the API and both commands. The engine's tests have the messages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rules, why } from "kubefit";
import { commands, oldBudget } from "./support.js";

const error = 'unable to recognize "a.yaml": no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"';

test("the API explains an error, with or without the manifests", () => {
  const alone = why(`${error} \ud83d`);
  assert.deepEqual([alone.causes[0].rule, alone.release, alone.diagnostics], ["api-removed", "1.25 or later", []]);
  assert.equal(why(error, oldBudget).diagnostics[0].fix.safe, true);
  assert.equal(rules(error)[0].name, "api-removed");
  assert.throws(() => why(new Error(error)), /error must be a string/);
});

for (const [name, kubefit] of Object.entries(commands)) {
  test(`${name} reads a log in UTF-16, and answers as the API does`, () => {
    const input = Buffer.from(`\ufeff${error}\r\n`, "utf16le");
    const { status, stdout } = kubefit(["why", "a.yaml", "-o", "json"], { input, files: { "a.yaml": oldBudget } });
    assert.equal(status, 0);
    assert.deepEqual(JSON.parse(stdout), why(error, [{ name: "a.yaml", text: oldBudget }]));
  });
}
