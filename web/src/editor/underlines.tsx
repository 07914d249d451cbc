import type { Diagnostic as Underline } from "@codemirror/lint";
import type { Diagnostic } from "kubefit";
import { render } from "preact";
import { worstFirst } from "../model/findings.js";
import { propose } from "../model/fixes.js";
import { Message } from "../ui/Message.js";

/** More would slow typing down. The list still has them all. */
const MOST_UNDERLINES = 2000;

function tooltip({ message, help }: Diagnostic): Node {
  const container = document.createElement("div");
  render(
    <>
      <Message text={message} />
      {help && <Message class="quiet" text={help} />}
    </>,
    container,
  );
  return container;
}

function underline(diagnostic: Diagnostic): Underline {
  const { range, severity, message, rule, fix } = diagnostic;
  return {
    from: range.start.offset,
    to: range.end.offset,
    severity: severity === "note" ? "info" : severity,
    message,
    source: rule,
    renderMessage: () => tooltip(diagnostic),
    actions: fix && [{ name: fix.safe ? "Fix…" : "Unsafe fix…", apply: () => propose({ fix }) }],
  };
}

export function underlines(diagnostics: readonly Diagnostic[], fileName: string): Underline[] {
  return worstFirst(diagnostics.filter(({ file }) => file === fileName))
    .slice(0, MOST_UNDERLINES)
    .map(underline);
}
