// The tarball, installed outside the checkout as a user would have it.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { build, preview } from "vite";
import webpack from "webpack";
import { examplesIn, folderWith, launchBrowser, oldBudget, root } from "./support.js";

const printRule = `console.log(check(${JSON.stringify(oldBudget)}).diagnostics[0].rule);`;
const typed = `import { Checker, type Diagnostic, init } from "kubefit";
export const loaded: Promise<void> = init();
export const found: Diagnostic[] = new Checker({ applier: "flux", installed: "" }).check("").diagnostics;
// @ts-expect-error
new Checker({ applier: "helm" });`;

const cwd = folderWith({
  "package.json": "{}",
  "old.yaml": oldBudget,
  "import.mjs": `import { check } from "kubefit"; ${printRule}`,
  "require.cjs": `const { check } = require("kubefit"); ${printRule}`,
  "worker.mjs": `import { Worker } from "node:worker_threads"; new Worker("./import.mjs");`,
  "bundled.mjs": `${examplesIn("javascript.md", "js").at(-1)}\nimport { check } from "kubefit"; ${printRule}`,
  "index.html": `<script type="module" src="./page.js"></script>`,
  "page.js": `import { check, init } from "kubefit";
    init().then(() => { ${printRule} new Worker(new URL("./thread.js", import.meta.url), { type: "module" }); });`,
  "thread.js": `import { check, init } from "kubefit"; init().then(() => { ${printRule} });`,
  "webpack/index.html": `<script src="./main.js"></script>`,
  "typed.mts": typed,
  "typed.cts": typed,
});
const run = (line) => execSync(line, { cwd, encoding: "utf8" });
const tarball = () => `./${readdirSync(cwd).find((name) => name.endsWith(".tgz"))}`;
const tool = (name) => `"${join(root, "node_modules/.bin", name)}"`;

before(() => {
  // The package is built already, and `prepare` would build it again.
  execSync(`npm pack --ignore-scripts --silent --pack-destination "${cwd}"`, { cwd: root });
  run(`npm install --offline --no-audit ${tarball()}`);
});

test("it brings no other package and two wasm files", () => {
  const files = readdirSync(join(cwd, "node_modules"), { recursive: true });
  assert.deepEqual(
    files.filter((name) => !name.startsWith(".") && !name.startsWith("kubefit")),
    [],
  );
  assert.equal(files.filter((name) => name.endsWith(".wasm")).length, 2);
});

test("npx kubefit checks a manifest", () => {
  assert.match(run("npx --offline kubefit check -k 1.21 old.yaml"), /Kubernetes 1\.21: no errors, 1 warning/);
});

for (const script of ["import.mjs", "require.cjs", "worker.mjs"]) {
  test(`${script} checks a manifest with no set-up`, () => assert.equal(run(`node ${script}`), "api-removed\n"));
}

test("esbuild's bundle for browsers needs nothing from Node", () => {
  const flags = "--bundle --format=esm --target=es2022 --loader:.wasm=binary --log-level=error";
  run(`${tool("esbuild")} bundled.mjs --outfile=out.mjs ${flags}`);
  assert.equal(run("node out.mjs"), "api-removed\n");
});

test("the types hold under strict TypeScript, for import and require", () => {
  assert.equal(run(`${tool("tsc")} --strict --noEmit --module node16 typed.mts typed.cts`), "");
});

test("publint and attw find nothing", () => {
  assert.match(run(`${tool("publint")} run --strict ${tarball()}`), /All good/);
  assert.match(run(`${tool("attw")} ${tarball()} --entrypoints .`), /No problems found/);
});

describe("in a browser's page and worker, with no set-up for the bundler", () => {
  let browser;
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => browser.close());

  async function assertBothCheck(context, outDir) {
    const server = await preview({ root: cwd, build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
    context.after(() => server.close());
    const page = await browser.newPage();
    const logged = [];
    const twoLogs = page.waitForEvent("console", (line) => line.type() === "log" && logged.push(line.text()) === 2);
    await Promise.all([twoLogs, page.goto(server.resolvedUrls.local[0])]);
    assert.deepEqual(logged, ["api-removed", "api-removed"]);
  }

  test("Vite", async (context) => {
    await build({ root: cwd, logLevel: "warn", build: { outDir: "vite" } });
    await assertBothCheck(context, "vite");
  });

  test("webpack", async (context) => {
    const output = { path: join(cwd, "webpack") };
    const stats = await promisify(webpack)({ context: cwd, entry: "./page.js", mode: "none", output });
    assert.equal(stats.toString("errors-warnings"), "webpack compiled successfully");
    await assertBothCheck(context, "webpack");
  });
});
