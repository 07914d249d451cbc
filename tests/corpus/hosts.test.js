// The native command and the wasm one print the same on the whole corpus, whose folder is in `KUBEFIT_CORPUS`.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { commands, folderWith } from "../support.js";

const corpus = resolve(process.env.KUBEFIT_CORPUS);
const unzip = (file) => gunzipSync(readFileSync(join(corpus, file))).toString();
const records = (name) => unzip(`${name}.jsonl.gz`).trimEnd().split("\n").map(JSON.parse);

/** The native command runs on one thread and on several. */
function assertSameOutput(folder, words) {
  const runs = [
    [commands.npx.argv, {}],
    [commands.native.argv, { RAYON_NUM_THREADS: "1" }],
    [commands.native.argv, { RAYON_NUM_THREADS: "7" }],
  ];
  const [wasm, ...native] = runs.map(([[program, ...first], variables]) => {
    const options = { cwd: folder, env: { ...process.env, ...variables }, maxBuffer: 2 ** 30 };
    const { status, stdout, stderr } = spawnSync(program, [...first, ...words], options);
    assert.ok([0, 1].includes(status) && stdout.length > 0, `${words.join(" ")}: ${stderr}`);
    return { status, digest: createHash("sha256").update(stdout).digest("hex") };
  });
  assert.deepEqual(native, [wasm, wasm], words.join(" "));
}

function writeAll(folder, texts) {
  mkdirSync(folder);
  for (const [index, text] of texts.entries()) writeFileSync(join(folder, `${index}.yaml`), text);
}

function folderOfDefinitions() {
  const folder = join(folderWith({}), "crds");
  const texts = readdirSync(join(corpus, "crds")).map((file) => unzip(join("crds", file)));
  writeAll(folder, texts);
  return folder;
}

for (const name of ["real", "mistakes", "custom", "removed", "yaml"]) {
  test(`each text of ${name}.jsonl.gz`, () => {
    const folder = folderWith({});
    const texts = records(name).map(({ text }) => text);
    writeAll(join(folder, "texts"), texts);
    const installed = name === "custom" ? ["--installed", folderOfDefinitions()] : [];
    for (const release of ["1.21", "1.34"]) {
      assertSameOutput(folder, ["check", "--separately", "-o", "json", "-k", release, ...installed, "texts"]);
    }
  });
}

test("the plan of each bundle", () => {
  const folder = folderWith({});
  for (const { name, kubernetes, files } of records("bundles")) {
    const texts = files.map(({ text }) => text);
    writeAll(join(folder, name), texts);
    assertSameOutput(folder, ["plan", "-o", "json", "-k", kubernetes, name]);
  }
});

test("all published files as one bundle", () => {
  const folder = folderWith({});
  execFileSync("tar", ["-xf", join(corpus, "files.tar.xz"), "-C", folder]);
  assertSameOutput(folder, ["check", "-o", "json", "."]);
  assertSameOutput(folder, ["versions", "-o", "json", "."]);
  assertSameOutput(folder, ["fix", "--unsafe", "--diff", "."]);
});
