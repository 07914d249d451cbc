import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as imported from "kubefit";
import { oldBudget, root, valid } from "./support.js";

const required = createRequire(import.meta.url)("kubefit");
const wasmPath = join(root, "npm/dist/kubefit.wasm");

/** A copy of an entry point that has loaded nothing yet. */
const unloaded = (entry) => import(`${pathToFileURL(join(root, "npm/dist", entry))}?${crypto.randomUUID()}`);

for (const [name, kubefit] of Object.entries({ import: imported, require: required })) {
  describe(name, () => {
    test("check locates a finding in UTF-16 units", () => {
      const text = `# 😀\r\n${oldBudget}`;
      const report = kubefit.check([{ name: "a.yaml", text }], { kubernetes: "v1.29.4-eks-036c24b" });
      const [{ rule, severity, file, range, object }] = report.diagnostics;
      assert.deepEqual([report.kubernetes, rule, severity, file], ["1.29", "api-removed", "error", "a.yaml"]);
      assert.deepEqual(range.start, { line: 2, column: 13, offset: 18 });
      assert.equal(text.slice(range.start.offset, range.end.offset), "policy/v1beta1");
      assert.deepEqual(object, { apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget", name: "web" });
    });

    test("versions answers for every release", () => {
      const outcomes = kubefit.versions(oldBudget);
      assert.deepEqual(
        outcomes.map(({ kubernetes }) => kubernetes),
        kubefit.releases(),
      );
      assert.equal(outcomes.findLast(({ errors }) => errors === 0).kubernetes, "1.24");
    });

    test("rules can be listed and given a level", () => {
      const { severity, summary, documentation } = kubefit.rules().find(({ name }) => name === "api-removed");
      assert.equal(severity, "error");
      assert.ok(documentation.replaceAll("\n", " ").startsWith(summary));
      assert.deepEqual(kubefit.check(oldBudget, { rules: { "api-removed": "off" }, fresh: undefined }).diagnostics, []);
    });
  });
}

const { Checker, check, format } = imported;

test("bad options are named", () => {
  for (const [options, message] of [
    [null, /options must be an object, not null/],
    ["1.29", /options must be an object, not of type String/],
    [{ kubernetes: "1.99" }, /unknown Kubernetes release `1\.99`/],
    [{ kubernetes: 1.3 }, /options\.kubernetes: .*expected a string$/],
    [{ kubernete: "1.29" }, /unknown field `kubernete`, expected one of `kubernetes`/],
    [{ applier: "helm" }, /options\.applier: .*`helm3`/],
    [{ rules: { "api-remove": "off" } }, /did you mean `api-removed`/],
    [{ featureGates: new Map() }, /options\.featureGates must be a plain object/],
    [{ installed: [valid] }, /installed\[0\] must be an object with a name and a text/],
  ]) {
    assert.throws(() => new Checker(options), { message });
  }
});

test("a checker keeps the options that it was given", () => {
  const options = { rules: { "api-removed": "off" } };
  const checker = new Checker(options);
  options.rules["api-removed"] = "error";
  for (const kubernetes of imported.releases()) new Checker({ kubernetes });
  assert.deepEqual(checker.check(oldBudget).diagnostics, []);
});

test("bad input is named, and the checker goes on working", () => {
  const checker = new Checker();
  for (const [input, message] of [
    [undefined, /input must be a string or an array of \{ name, text \}, not undefined/],
    [Buffer.from(valid), /decode the bytes first/],
    [[{ text: valid }], /input\[0\]\.name must be a string/],
    ["a: 😀\ud83d", /half of a surrogate pair at offset 5/],
  ]) {
    assert.throws(() => checker.check(input), { name: "TypeError", message });
  }
  assert.equal(checker.check("\0\u0001\u0002").summary.errors, 1);
  assert.equal(checker.check(`a: ${"[".repeat(100_000)}`).summary.errors, 1);
  assert.deepEqual(checker.check(oldBudget), check(oldBudget));
});

test("format quotes the input, and refuses what it does not know", () => {
  assert.match(format(check(oldBudget), oldBudget), /--> <input>:1:13\n.*\n1 \| apiVersion: policy\/v1beta1\n/);
  assert.ok(format(check(oldBudget), oldBudget, "human", { color: true }).includes("\u001b["));
  assert.throws(() => format(check(valid), valid, "xml"), /unknown variant `xml`, expected one of `human`/);
  assert.throws(() => format({}, valid), /report: missing field/);
});

test("any number of checkers keep their own options", () => {
  const releases = imported.releases();
  const checkers = releases.map((kubernetes) => new Checker({ kubernetes }));
  assert.deepEqual(
    checkers.map((checker) => checker.check(valid).kubernetes),
    releases,
  );
});

test("memory stays flat over 100,000 checks in a synchronous loop, with no freeing", async (context) => {
  const instances = context.mock.method(WebAssembly, "Instance").mock;
  const kubefit = await unloaded("node.js");
  const bytesAfter = (rounds) => {
    for (let round = 0; round < rounds; round++) {
      kubefit.check(oldBudget, { installed: valid });
      new kubefit.Checker({ installed: valid }).check(valid);
      assert.throws(() => kubefit.check(valid, { kubernetes: "0", installed: valid }));
    }
    return instances.calls[0].result.exports.memory.buffer.byteLength;
  };
  const bytes = bytesAfter(100);
  const checker = new kubefit.Checker();
  for (let round = 0; round < 100_000; round++) checker.check(round % 10 === 0 ? oldBudget : valid);
  assert.equal(bytesAfter(2000), bytes);
});

test("a checker survives a crash of the wasm module", (context) => {
  const checker = new Checker({ kubernetes: "1.21" });
  const expected = checker.check(oldBudget);
  const instances = context.mock.method(WebAssembly, "Instance").mock;
  // Wasm calls this as it copies a text in, so the error unwinds it half-way, as a trap would.
  context.mock.method(TextEncoder.prototype, "encodeInto").mock.mockImplementationOnce(() => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  assert.throws(() => checker.check("# é"), /a bug of its own \(unreachable\)/);
  assert.deepEqual(checker.check(oldBudget), expected);
  assert.equal(instances.callCount(), 1);
});

test("the browser build asks for init, and takes a second try", async () => {
  const kubefit = await unloaded("browser.js");
  assert.throws(() => kubefit.check(valid), /call `await init\(\)` first/);
  await assert.rejects(kubefit.init(new Uint8Array(8)), /wasm module did not load/);
  await Promise.all([kubefit.init(readFileSync(wasmPath)), kubefit.init()]);
  assert.deepEqual(kubefit.check(oldBudget), check(oldBudget));
});

test("in Node, init takes a path or a file URL", async () => {
  for (const source of [undefined, wasmPath, pathToFileURL(wasmPath)]) {
    const kubefit = await unloaded("node.js");
    await assert.rejects(kubefit.init(join(root, "missing.wasm")), /did not load: ENOENT/);
    await kubefit.init(source);
    assert.deepEqual(kubefit.check(oldBudget), check(oldBudget));
  }
});

test("in Node, a call may overtake init", async () => {
  const kubefit = await unloaded("node.js");
  const loading = kubefit.init();
  const checker = new kubefit.Checker({ kubernetes: "1.21" });
  await loading;
  assert.deepEqual(checker.check(oldBudget), check(oldBudget, { kubernetes: "1.21" }));
});

test("complete gives what may stand at an offset", () => {
  const text = `# 😀\n${oldBudget}  maxUn`;
  const offers = new Checker({ kubernetes: "1.20" }).complete(text, text.length);
  const { range, ...offer } = offers.find(({ label }) => label === "maxUnavailable");
  assert.deepEqual(offer, { label: "maxUnavailable", text: "maxUnavailable: ", detail: "integer or string" });
  assert.equal(text.slice(range.start.offset, range.end.offset), "maxUn");
  assert.deepEqual(new Checker().complete("a: b", 4), []);
});

test("hover gives the releases of a field", () => {
  const { range, markdown } = new Checker().hover(oldBudget, oldBudget.indexOf("minAvailable"));
  assert.deepEqual([range.start.line, markdown.split("\n").at(-1)], [6, "In Kubernetes 1.5 to 1.24."]);
  assert.equal(new Checker().hover("a: b", 0), undefined);
});
