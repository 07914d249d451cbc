/** The part of `cargo xtask bench` that runs inside one Node process. Its argument is the corpus folder. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Checker } from "kubefit";
import { parseAllDocuments } from "yaml";

interface Sample {
  text: string;
  verdicts: Record<string, string | null>;
}

const corpus = process.argv[2] ?? ".";
const unzip = (file: string) => gunzipSync(readFileSync(join(corpus, file))).toString();

/** The corpus's CRDs, and then some of them again, since it has fewer. */
function definitions(count: number): string {
  const documents = readdirSync(join(corpus, "crds")).flatMap((file) => unzip(join("crds", file)).split(/^---\n/m));
  const crds = documents.filter((text) => /^kind: CustomResourceDefinition/m.test(text));
  return Array.from({ length: count }, (_, index) => crds[index % crds.length]).join("\n---\n");
}

/** Accepted objects from all over a corpus file, up to a number of lines. */
function objects(file: string, lines: number): string {
  const samples = unzip(file)
    .trimEnd()
    .split("\n")
    .map((line): Sample => JSON.parse(line));
  const short = samples.filter(({ text, verdicts }) => verdicts["1.34"] === null && text.length < 2000);
  const stride = Math.floor(short.length / 41);
  let bundle = "";
  for (let index = 0; bundle.split("\n").length < lines; index += stride) {
    bundle += `---\n${short[index % short.length]?.text}\n`;
  }
  return bundle;
}

function row(label: string, first: () => unknown, second: () => unknown): void {
  const time = (work: () => unknown) => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
  const rounds = Array.from({ length: 201 }, () => [time(first), time(second)] as const);
  const median = (side: 0 | 1) => rounds.map((round) => round[side]).sort((a, b) => a - b)[100] ?? Number.NaN;
  const ratio = (median(0) / median(1)).toFixed(2);
  console.log(`${label.padEnd(64)}${ratio.padStart(7)}  (${median(0).toFixed(1)} / ${median(1).toFixed(1)} ms)`);
}

const checker = new Checker({ kubernetes: "1.34", installed: definitions(200) });
const bundle = objects("real.jsonl.gz", 500) + objects("custom.jsonl.gz", 500);
const check = () => checker.check(bundle);
row("1,000 lines, 200 CRDs: `check` against parsing with `yaml`", check, () => parseAllDocuments(bundle));
row("1,000 lines, 200 CRDs: `versions` against `check`", () => checker.versions(bundle), check);

const size = execFileSync("gzip", ["-9"], { input: readFileSync("npm/dist/kubefit.wasm") }).length / 1000;
console.log(`${"The wasm module, gzipped".padEnd(64)}${size.toFixed(0).padStart(7)} kB`);
