/** What kubefit has to say about one version of one document, in the protocol's terms. */

import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { host } from "../command/host.js";
import { call } from "../command/module.js";
import type { FixContext } from "../input.js";
import type { Checker, FixOptions } from "../node.js";
import type { AppliedFix, Diagnostic, File, Range, Related } from "../types.js";

export const FIX_ALL = `${lsp.CodeActionKind.SourceFixAll}.kubefit`;

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  note: lsp.DiagnosticSeverity.Information,
};

/** These say that the text is not meant to be applied as it is. */
const NO_MANIFEST = ["file-not-manifest", "template-unrendered"];

/** Goes by the text, since a half-typed manifest holds no object. */
export function resemblesManifest(text: string): boolean {
  const has = (key: string) => new RegExp(`(^\ufeff?|[{,]\\s*|^[ \\t]+(?="))"?${key}"? *:`, "m").test(text);
  return ["apiVersion", "kind", "metadata"].filter(has).length >= 2;
}

export class Analysis {
  readonly kubernetes: string;
  readonly isManifest: boolean;
  readonly #document: TextDocument;
  readonly #checker: Checker;
  readonly #file: File;
  readonly #findings: Diagnostic[];
  #context?: FixContext;

  constructor(document: TextDocument, path: string, checker: Checker) {
    this.#document = document;
    this.#checker = checker;
    // An edit can leave half of a surrogate pair. Its stand-in has the same length.
    this.#file = { name: path, text: document.getText().toWellFormed() };
    const report = checker.check([this.#file]);
    const diagnostics = report.diagnostics.filter(({ file }) => file === path);
    this.kubernetes = report.kubernetes;
    this.isManifest = !diagnostics.some(({ rule }) => NO_MANIFEST.includes(rule));
    this.#findings = this.isManifest ? diagnostics : [];
  }

  diagnostics(): lsp.Diagnostic[] {
    return this.#findings.map((finding) => this.#diagnostic(finding));
  }

  hover(position: lsp.Position): lsp.Hover | undefined {
    const hover = this.#checker.hover(this.#file.text, this.#document.offsetAt(position));
    return hover && { range: this.#range(hover.range), contents: { kind: "markdown", value: hover.markdown } };
  }

  /** The fixes of the findings on these lines. Fix-all comes with a safe one, or when it is asked for. */
  actions({ start, end }: lsp.Range, only?: string[]): lsp.CodeAction[] {
    const near = this.#findings.filter(({ range }) => range.start.line <= end.line + 1 && range.end.line > start.line);
    const quickFixes = near.flatMap((finding) => this.#quickFix(finding));
    const isWanted = (kind: string) => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`));
    return [
      ...((isWanted(lsp.CodeActionKind.QuickFix) ?? true) ? quickFixes : []),
      ...((isWanted(FIX_ALL) ?? quickFixes.some(({ isPreferred }) => isPreferred)) ? this.#fixAll() : []),
    ];
  }

  #quickFix(finding: Diagnostic): lsp.CodeAction[] {
    if (!finding.fix) return [];
    const { fix, edit } = this.#fix({ only: finding });
    if (!fix) return [];
    return [
      {
        title: fix.safe ? fix.title.replace(/^./, (first) => first.toUpperCase()) : `Unsafe: ${fix.title}`,
        kind: lsp.CodeActionKind.QuickFix,
        isPreferred: fix.safe,
        diagnostics: [this.#diagnostic(finding)],
        edit,
      },
    ];
  }

  #fixAll(): lsp.CodeAction[] {
    if (!this.#findings.some(({ fix }) => fix?.safe)) return [];
    const { fix, edit } = this.#fix({});
    return fix ? [{ title: "Make all of kubefit's safe fixes", kind: FIX_ALL, edit }] : [];
  }

  /** The first fix that passed the proof, if any did, and the edit that makes them all. */
  #fix(how: FixOptions): { fix?: AppliedFix; edit: lsp.WorkspaceEdit } {
    this.#context ??= call((bindings) => bindings.fixContext([this.#file], host));
    const { files, applied } = this.#checker.fix([this.#file], { ...how, context: this.#context });
    const change = changedLines(this.#document, files[0]?.text ?? this.#file.text);
    return { fix: applied[0], edit: { changes: { [this.#document.uri]: [change] } } };
  }

  #diagnostic({ rule, severity, message, help, range, related }: Diagnostic): lsp.Diagnostic {
    return {
      source: "kubefit",
      code: rule,
      severity: SEVERITIES[severity],
      message: help ? `${message}\nhelp: ${help}` : message,
      range: this.#range(range),
      relatedInformation: related.map((place) => ({ location: this.#location(place), message: place.message })),
    };
  }

  #location({ file, range }: Related): lsp.Location {
    return file === this.#file.name ? { uri: this.#document.uri, range: this.#range(range) } : locationIn(file, range);
  }

  #range({ start, end }: Range): lsp.Range {
    return { start: this.#document.positionAt(start.offset), end: this.#document.positionAt(end.offset) };
  }
}

/** For a file that need not be open. */
export function locationIn(path: string, { start, end }: Range): lsp.Location {
  const range = lsp.Range.create(start.line - 1, start.column - 1, end.line - 1, end.column - 1);
  return { uri: pathToFileURL(path).href, range };
}

/** One edit from the first line that differs to the last, which leaves the cursor and marks elsewhere alone. */
function changedLines(document: TextDocument, text: string): lsp.TextEdit {
  const [before, after] = [document.getText().split(/(?<=\n)/), text.split(/(?<=\n)/)];
  while (before.length > 0 && before.at(-1) === after.at(-1)) {
    before.pop();
    after.pop();
  }
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const positionAfter = (lines: string[]) => document.positionAt(lines.join("").length);
  const range = { start: positionAfter(before.slice(0, same)), end: positionAfter(before) };
  return lsp.TextEdit.replace(range, after.slice(same).join(""));
}
