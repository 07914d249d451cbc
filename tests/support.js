// What the suites share. `cargo xtask test` builds what they run.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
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

/** Removed in 1.22. Its successor needs a `sideEffects`, which a fix has to guess. */
export const oldWebhook = `apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
webhooks:
- name: policy.example.com
  clientConfig: {url: "https://policy.example.com"}
`;

export const widgetDefinition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {type: integer}
`;

export const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: first\nsize: 1\n";

/** The code blocks in one language on a page of the manual. */
export function examplesIn(page, language) {
  const blocks = readFileSync(join(root, "docs", page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].filter(([, fence]) => fence === language).map(([, , code]) => code);
}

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
  const run = (args, { files, cwd = folderWith(files), input = "", encoding = "utf8" } = {}) => {
    const { error, status, stdout, stderr } = spawnSync(program, [...leading, ...args], {
      cwd,
      input,
      encoding,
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

/** An environment in which `kubefit` is the native command. */
export function withKubefitOnPath() {
  return { ...process.env, PATH: `${dirname(commands.native.argv[0])}${delimiter}${process.env.PATH}` };
}

/** The path of the first of these programs that is installed. A test that lacks its program fails. */
export function program(...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const path = paths.find(existsSync);
  if (!path) throw new Error(`this test needs \`${names[0]}\` on the PATH`);
  return path;
}

/** `KUBEFIT_BROWSER` names it, if it is not on the PATH. `cargo xtask test` falls back on Playwright's own. */
export async function launchBrowser() {
  const { chromium } = await import("@playwright/test");
  const isDownloaded = existsSync(chromium.executablePath());
  const executablePath = process.env.KUBEFIT_BROWSER ?? (isDownloaded ? undefined : program("chromium", "chrome"));
  return chromium.launch({ executablePath });
}
