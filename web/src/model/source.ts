/** One version of an open file. */

import { ChangeSet, type ChangeSpec, Text } from "@codemirror/state";
import type { File } from "kubefit";
import type { Original } from "./encoding.js";
import type { Loan } from "./settings.js";

export interface Source {
  /** The same in every version of a file, whatever its name. */
  readonly id: number;
  readonly name: string;
  /** The text as it is checked and downloaded. A line that ends in CRLF holds its CR. */
  readonly exact: Text;
  /** The same lines without those CRs, as the editor shows them. */
  readonly doc: Text;
  /** Only a file that was opened or dropped has one. */
  readonly original?: Original;
  /** The settings of the example or link that the file's text came from. */
  readonly loan?: Loan;
}

export type Incoming = File & Pick<Source, "original" | "loan">;

let nextId = 0;

function linesOf(text: string): Pick<Source, "exact" | "doc"> {
  const exact = Text.of(text.split("\n"));
  return { exact, doc: text.includes("\r\n") ? Text.of(text.split(/\r?\n/)) : exact };
}

export function createSource({ text, ...others }: Incoming): Source {
  return { id: nextId++, ...others, ...linesOf(text) };
}

export function toFile({ name, exact }: Source): File {
  return { name, text: exact.toString().toWellFormed() };
}

export function withText(source: Source, text: string): Source {
  return { ...source, ...linesOf(text) };
}

/** Makes changes that were made to `doc`. A new line ends as the line does that it is added to. */
export function withChanges(source: Source, changes: ChangeSet): Source {
  const { doc, exact } = source;
  const exactChanges: ChangeSpec[] = [];
  let loan = source.loan;
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    const text = inserted.sliceString(0, inserted.length, lineEndAt(source, from));
    const insert = Text.of(text.split("\n"));
    exactChanges.push({ from: samePlace(from, doc, exact), to: samePlace(to, doc, exact), insert });
    if (to - from === doc.length) loan = undefined;
  });
  return { ...source, loan, doc: changes.apply(doc), exact: ChangeSet.of(exactChanges, exact.length).apply(exact) };
}

function lineEndAt({ doc, exact }: Source, position: number): string {
  // The last line has no end, so it follows the one before it.
  const number = Math.min(doc.lineAt(position).number, doc.lines - 1);
  return number > 0 && exact.line(number).length > doc.line(number).length ? "\r\n" : "\n";
}

/** Carries a position between a source's `exact` and its `doc`, by line and column. */
export function samePlace(position: number, from: Text, to: Text): number {
  const line = from.lineAt(position);
  const twin = to.line(line.number);
  return Math.min(twin.from + position - line.from, twin.to);
}
