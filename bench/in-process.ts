/** The part of `cargo xtask bench` that runs inside one Node process. */

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Checker } from "kubefit";
import { parseAllDocuments } from "yaml";

/** Copies of a file in `bench/manifests`, each under names of its own. */
function copies(file: string, count: number): string {
  const text = readFileSync(`bench/manifests/${file}`, "utf8");
  return Array.from({ length: count }, (_, index) => `---\n${text.replaceAll("shop", `shop${index}`)}`).join("");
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

const checker = new Checker({ kubernetes: "1.34", installed: copies("definition.yaml", 200) });
const bundle = copies("application.yaml", 1) + copies("resource.yaml", 22);
const check = () => checker.check(bundle);
const [finding] = check().diagnostics;
if (finding) throw new Error(`the benchmark's manifests should be faultless, but: ${finding.message}`);
row("1,000 lines, 200 CRDs: `check` against parsing with `yaml`", check, () => parseAllDocuments(bundle));
row("1,000 lines, 200 CRDs: `versions` against `check`", () => checker.versions(bundle), check);

const size = gzipSync(readFileSync("npm/dist/kubefit.wasm"), { level: 9 }).length / 1000;
console.log(`${"The wasm module, gzipped".padEnd(64)}${size.toFixed(0).padStart(7)} kB`);
