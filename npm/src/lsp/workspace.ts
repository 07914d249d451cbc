/** Which checker each file gets. All is kept until a file that it came from changes. */

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { host } from "../command/host.js";
import { call } from "../command/module.js";
import { Checker, type Options } from "../node.js";
import type { File, Range } from "../types.js";
import { Definitions } from "./definitions.js";
import { watcher } from "./watching.js";

/** As `FileSettings` in the crate `kubefit-workspace`. */
export interface Settings {
  config: string | null;
  problem: { message: string; range: Range } | null;
  options: Options & { installed?: File[] };
  skipped: boolean;
}

/** An editor checks one file at a time, so what that file lacks may well be in the next one. */
const ABOUT_OTHER_FILES = {
  "namespace-missing": "off",
  "pod-dependency-missing": "off",
  "webhook-backend-missing": "off",
} as const;

export class Workspace {
  readonly definitions = new Definitions(() => this.#reset());
  readonly #watch = watcher(() => this.#reset());
  readonly #settings = new Map<string, Settings>();
  readonly #checkers = new Map<string, Checker>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  settingsOf(path: string): Settings {
    const settings = this.#settings.get(path) ?? this.#readSettings(path);
    this.#settings.set(path, settings);
    return settings;
  }

  checkerOf(path: string): Checker {
    const { config, options } = this.settingsOf(path);
    const configured = options.installed ?? [];
    // A file is not installed before it is applied, so one with CRDs needs a checker of its own.
    const isInstalled = this.definitions.has(path) || configured.some(({ name }) => name === path);
    const key = isInstalled ? path : (config ?? "");
    // Of two CRDs for one kind, the later counts.
    const installed = () => [...this.definitions.files(), ...configured].filter(({ name }) => name !== path);
    const rules = {
      ...options.rules,
      ...ABOUT_OTHER_FILES,
      ...(this.definitions.isComplete ? {} : ({ "crd-missing": "off" } as const)),
    };
    const checker = this.#checkers.get(key) ?? new Checker({ ...options, installed: installed(), rules, fresh: false });
    this.#checkers.set(key, checker);
    return checker;
  }

  forget(path: string): void {
    this.#settings.delete(path);
    this.#checkers.delete(path);
  }

  /** Whatever is looked at on the way is watched, so that a config file that does not exist yet is too. */
  #readSettings(path: string): Settings {
    const watched =
      <Rest extends unknown[], T>(read: (path: string, ...rest: Rest) => T) =>
      (path: string, ...rest: Rest) => {
        this.#watch(path);
        return read(path, ...rest);
      };
    const watchedHost = {
      ...host,
      kindOf: watched(host.kindOf),
      readFile: watched(host.readFile),
      readFolder: watched(host.readFolder),
    };
    const settings: Settings = call((bindings) => bindings.fileSettings(path, watchedHost));
    return { ...settings, skipped: settings.skipped || isInChartTemplates(path) };
  }

  #reset(): void {
    this.#settings.clear();
    this.#checkers.clear();
    this.#onChange();
  }
}

/** Some of Helm's templates are sound YAML, and only their place gives them away. */
function isInChartTemplates(path: string): boolean {
  const parent = dirname(path);
  if (parent === path) return false;
  return (basename(path) === "templates" && existsSync(join(parent, "Chart.yaml"))) || isInChartTemplates(parent);
}
