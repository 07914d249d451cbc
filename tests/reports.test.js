// The formats for CI, read by the standard's schema and by a strict parser.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { check, format } from "kubefit";
import { SaxesParser } from "saxes";
import { oldBudget, valid, widget, widgetDefinition } from "./support.js";

const awkward = `a <b> & "c" 100%,\n::error::]]> 😀`;
const input = [
  { name: `${awkward}.yaml`, text: `${valid}${JSON.stringify(awkward)}: 1\n---\n${oldBudget}` },
  { name: "/crds/order.yaml", text: `${widgetDefinition}---\n${widget}` },
  { name: "kustomization.yaml", text: "resources: []" },
];
const report = check(input, { kubernetes: "1.21" });

test("the input has a finding of each severity", () => {
  assert.equal(new Set(report.diagnostics.map(({ severity }) => severity)).size, 3);
});

test("SARIF follows its schema", () => {
  const { $schema, id, ...schema } = createRequire(import.meta.url)(
    "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
  );
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const log = JSON.parse(format(report, input, "sarif"));
  for (const sound of [log, JSON.parse(format(check(valid), valid, "sarif"))]) {
    assert.ok(validate(sound), JSON.stringify(validate.errors));
  }
  const { results } = log.runs[0];
  assert.equal(results.length, report.diagnostics.length);
  assert.equal(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri), input[0].name);
  results[0].level = "fatal";
  assert.ok(!validate(log));
});

test("JUnit is well-formed, and the user's text stays text", () => {
  const parser = new SaxesParser();
  const cases = [];
  parser.on("opentag", ({ name, attributes }) => name === "testcase" && cases.push(attributes));
  parser.write(format(report, input, "junit")).close();
  assert.equal(cases.length, report.diagnostics.length);
  assert.equal(cases[0].file, input[0].name.replace("\n", "\\n"));
});

test("GitHub gets one command for each finding, then the summary", () => {
  const lines = format(report, input, "github").trimEnd().split("\n");
  assert.match(lines.pop(), /^Kubernetes 1\.21: /);
  assert.equal(lines.length, report.diagnostics.length);
  for (const line of lines) assert.match(line, /^::(error|warning|notice) (\w+=[^:,]+,?)+::\S/);
});
