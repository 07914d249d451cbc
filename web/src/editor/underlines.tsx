import type { Diagnostic as Underline } from "@codemirror/lint";
import type { Diagnostic } from "kubefit";
import { render } from "preact";
import { type Finding, worstFirst } from "../model/findings.js";
import { propose } from "../model/fixes.js";
import { checkedName, rangeIn } from "../model/places.js";
import type { Source } from "../model/source.js";
import type { ShelfName } from "../model/workspace.js";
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

function underline(finding: Finding, source: Source): Underline {
  const { range, severity, message, rule, fix } = finding;
  return {
    ...rangeIn(source, range),
    severity: severity === "note" ? "info" : severity,
    message,
    source: rule,
    renderMessage: () => tooltip(finding),
    actions: fix && [{ name: fix.safe ? "Fix…" : "Unsafe fix…", apply: () => propose({ finding }) }],
  };
}

/** `source` is the version that the findings are about. */
export function underlines(findings: readonly Finding[], shelf: ShelfName, source: Source): Underline[] {
  return worstFirst(findings.filter(({ file }) => file === checkedName(shelf, source)))
    .slice(0, MOST_UNDERLINES)
    .map((finding) => underline(finding, source));
}
