// What the suites share. `cargo xtask test` builds what they run.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe } from "node:test";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const valid = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

/** Deprecated in 1.21 and removed in 1.25. */
export const oldBudget = `apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: web}
`;

const scratch = mkdtempSync(join(tmpdir(), "kubefit-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A new folder that holds these files, by path. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

function command(program, ...leading) {
  /** Runs in `cwd`, or else in a new folder that holds `files`. */
  const run = (args, { files, cwd = folderWith(files), input = "" } = {}) => {
    const { error, status, stdout, stderr } = spawnSync(program, [...leading, ...args], {
      cwd,
      input,
      encoding: "utf8",
    });
    // The command may end before it reads its input.
    if (error && error.code !== "EPIPE") throw error;
    return { status, stdout, stderr };
  };
  return Object.assign(run, { argv: [program, ...leading] });
}

export const commands = {
  native: command(process.env.KUBEFIT_NATIVE ?? join(root, "target/debug/kubefit")),
  npx: command(process.execPath, join(root, "npm/dist/cli.cjs")),
};

/** Declares the same tests for both commands. */
export function forEachCommand(declare) {
  for (const [name, kubefit] of Object.entries(commands)) describe(name, () => declare(kubefit));
}
