/** Completion and hover, which know the release, the CRDs and the names in the other files. */

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Completion, Options } from "kubefit";
import { render } from "preact";
import { checkedName } from "../model/places.js";
import { foreground, question, toArguments } from "../model/results.js";
import { selected, shown } from "../model/workspace.js";
import { Markdown } from "../ui/Markdown.js";

/** The other manifests count as installed, which is how a checker knows more than one text. */
function options(): Options {
  const asked = question.peek();
  if (!asked) return {};
  const [manifests, { previous, installed, ...settings }] = toArguments(asked);
  const files = [...manifests, ...(Array.isArray(installed) ? installed : [])];
  return { ...settings, installed: files.filter(({ name }) => name !== checkedName(shown.peek(), selected.peek())) };
}

async function offers({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  // Unasked, the list opens for a word or a value, and stays out of the way of Enter on an empty line.
  if (!explicit && !/(\w|: )$/.test(state.sliceDoc(Math.max(0, pos - 2), pos))) return null;
  const found = await foreground.ask("complete", state.doc.toString(), pos, options()).catch(() => []);
  const range = found[0]?.range;
  if (!range) return null;
  const isTyped = pos > range.start.offset;
  const option = (offer: Completion, index: number) => ({
    label: offer.label,
    detail: offer.detail,
    sortText: String(index).padStart(5, "0"),
    apply(view: EditorView, picked: { label: string }, from: number, to: number) {
      const firstBlank = offer.text.search(/(?<= )$/m);
      view.dispatch({
        changes: { from, to: to + range.end.offset - pos, insert: offer.text },
        selection: { anchor: from + (firstBlank < 0 ? offer.text.length : firstBlank) },
        annotations: pickedCompletion.of(picked),
        userEvent: "input.complete",
        scrollIntoView: true,
      });
    },
  });
  return { from: range.start.offset, options: found.map(option), validFor: isTyped ? /^[\w./-]+$/ : undefined };
}

async function description({ state }: EditorView, position: number): Promise<Tooltip | null> {
  const hover = await foreground.ask("hover", state.doc.toString(), position, options()).catch(() => undefined);
  if (!hover) return null;
  const create = () => {
    const dom = document.createElement("div");
    dom.className = "editor-description";
    render(<Markdown text={hover.markdown} />, dom);
    return { dom };
  };
  return { pos: hover.range.start.offset, end: hover.range.end.offset, create };
}

export const assistance: Extension = [
  autocompletion({ override: [offers], icons: false }),
  hoverTooltip(description, { hideOnChange: true }),
];
