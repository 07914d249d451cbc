/** The public API, apart from `init`, which differs between Node and browsers. */

import type * as wasm from "./bindings/kubefit.js";
import { call, type Recipe, release, withChecker } from "./engine.js";
import {
  type FixOptions,
  type Input,
  type Options,
  toFiles,
  toFixOptions,
  toPlain,
  toRecord,
  toText,
} from "./input.js";
import type {
  Completion,
  Explanation,
  Fixed,
  Format,
  Hover,
  Plan,
  ReleaseOutcome,
  Report,
  RuleDescription,
} from "./types.js";

export type * from "./types.js";
export type { FixOptions, Input, Options };

/** The wasm module, or where to get it. */
export type WasmSource = string | URL | BufferSource | Response | WebAssembly.Module;

/** Lets the plain functions free a checker at once, so that theirs never displace one that a caller keeps. */
let dispose: (checker: Checker) => void;

/** Checks any number of inputs with the same options, which it reads once. It needs no freeing. */
export class Checker {
  readonly #recipe: Recipe;

  static {
    dispose = (checker) => release(checker.#recipe);
  }

  /** Throws if an option is unknown or has an unusable value. */
  constructor(options: Options = {}) {
    const { installed, previous, schemas, ...others }: Options = toRecord(options, "options");
    this.#recipe = {
      options: toPlain(others, "options"),
      installed: toFiles(installed ?? [], "installed"),
      previous: toFiles(previous ?? [], "previous"),
      schemas: toFiles(schemas ?? [], "schemas"),
    };
    withChecker(this.#recipe, () => undefined);
  }

  /** What will happen when the input is applied. */
  check(input: Input): Report {
    return this.#ask((checker) => checker.check(toFiles(input)));
  }

  /** The outcome on every release, oldest first. */
  versions(input: Input): ReleaseOutcome[] {
    return this.#ask((checker) => checker.versions(toFiles(input)));
  }

  /** The input with every safe fix made, and what is left. `unsafe` adds the fixes that have to guess. */
  fix(input: Input, how: FixOptions = {}): Fixed {
    const options = toFixOptions(how);
    return this.#ask((checker) => checker.fix(toFiles(input), options));
  }

  /** What may stand at an offset in UTF-16 units. The text may be half typed. */
  complete(text: string, offset: number): Completion[] {
    return this.#ask((checker) => checker.complete(toText(text, "text"), offset));
  }

  /** What is known of the kind or field at an offset in UTF-16 units, if one is there. */
  hover(text: string, offset: number): Hover | undefined {
    return this.#ask<Hover | null>((checker) => checker.hover(toText(text, "text"), offset)) ?? undefined;
  }

  /** The fewest stages that apply the input the first time. */
  plan(input: Input): Plan {
    return this.#ask((checker) => checker.plan(toFiles(input)));
  }

  /** The causes of what a failed deploy printed, and with the manifests, the findings that it speaks of. */
  why(error: string, input: Input = []): Explanation {
    // A log may have been cut in the middle of a character.
    const log = toText(typeof error === "string" ? error.toWellFormed() : error, "error");
    return this.#ask((checker) => checker.why(log, toFiles(input)));
  }

  #ask<T>(question: (checker: wasm.Checker) => T): T {
    return withChecker(this.#recipe, question);
  }
}

function once<T>(options: Options | undefined, work: (checker: Checker) => T): T {
  const checker = new Checker(options);
  try {
    return work(checker);
  } finally {
    dispose(checker);
  }
}

/** What will happen when the input is applied. */
export function check(input: Input, options?: Options): Report {
  return once(options, (checker) => checker.check(input));
}

/** The outcome on every release, oldest first. */
export function versions(input: Input, options?: Options): ReleaseOutcome[] {
  return once(options, (checker) => checker.versions(input));
}

/** The input with every safe fix made, and what is left. `unsafe` adds the fixes that have to guess. */
export function fix(input: Input, options: Options & FixOptions = {}): Fixed {
  const { unsafe, only, context, ...others }: typeof options = toRecord(options, "options");
  return once(others, (checker) => checker.fix(input, { unsafe, only, context }));
}

/** The fewest stages that apply the input the first time. */
export function plan(input: Input, options?: Options): Plan {
  return once(options, (checker) => checker.plan(input));
}

/** The causes of what a failed deploy printed, and with the manifests, the findings that it speaks of. */
export function why(error: string, input?: Input, options?: Options): Explanation {
  return once(options, (checker) => checker.why(error, input));
}

/** A report as `kubefit check --output` prints it. `input` is what was checked: its lines are quoted. */
export function format(report: Report, input: Input, output: Format = "human", how: { color?: boolean } = {}): string {
  const plain = toPlain(toRecord(report, "report", "what check() returned"), "report");
  const color = Boolean(toRecord(how, "how").color);
  return call((bindings) => bindings.format(plain, toFiles(input), String(output), color));
}

/** Whether a text might hold a Secret. It need not parse, and a doubt counts as yes. */
export function mayHoldSecret(text: string): boolean {
  return call((bindings) => bindings.mayHoldSecret(toText(text, "text")));
}

/** Every release that can be checked against, oldest first, such as `"1.34"`. */
export function releases(): string[] {
  return call((bindings) => bindings.releases());
}

/** Every rule, sorted by name. With an error or some words, only those that fit, the best first. */
export function rules(search = ""): RuleDescription[] {
  return call((bindings) => bindings.rules(toText(search, "search")));
}
