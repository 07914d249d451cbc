import "./Editor.css";
import { language } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorSelection, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { report } from "../model/results.js";
import type { Source } from "../model/source.js";
import { manifests, shelf, spotlight } from "../model/workspace.js";
import { extensions } from "./extensions.js";
import { underlines } from "./underlines.js";

const MANIFESTS_INVITATION = "Paste YAML or JSON here, or drop files or a folder.";
const INSTALLED_INVITATION = "Paste what the cluster already runs.";

/** One view shows each file in turn. A file's state lives in its `Source`, and the two are kept alike. */
function mount(parent: HTMLElement): () => void {
  const scrollPositions = new WeakMap<Source, StateEffect<unknown>>();
  let shown: Source | undefined;

  const view = new EditorView({
    parent,
    dispatchTransactions(transactions) {
      view.update(transactions);
      if (shown) shown.state.value = view.state;
    },
  });

  function show(source: Source): void {
    if (shown) scrollPositions.set(shown, view.scrollSnapshot());
    shown = source;
    view.setState(source.state.value);
    const effects = [scrollPositions.get(source) ?? EditorView.scrollIntoView(0)];
    // Only a file that is looked at is parsed, so that a large folder opens at once.
    if (!view.state.facet(language)) {
      const invitation = shelf.value === manifests ? MANIFESTS_INVITATION : INSTALLED_INVITATION;
      effects.push(StateEffect.appendConfig.of(extensions(source.name, invitation)));
    }
    view.dispatch({ effects });
  }

  let underlined: { source: Source; report: unknown } | undefined;

  const stop = effect(() => {
    const source = shelf.value.selected.value;
    if (source.state.value !== view.state) untracked(() => show(source));

    // While the report is stale, the editor moves the old underlines along with the text.
    const current = report.value.value;
    if (!report.isStale.value && (underlined?.source !== source || underlined.report !== current)) {
      underlined = { source, report: current };
      view.dispatch(setDiagnostics(view.state, underlines(current?.diagnostics ?? [], source.name)));
    }

    const range = spotlight.value;
    if (!range) return;
    spotlight.value = undefined;
    const clamp = (offset: number) => Math.min(offset, view.state.doc.length);
    const selection = EditorSelection.range(clamp(range.end.offset), clamp(range.start.offset));
    view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.from, { y: "center" }) });
    view.focus();
    parent.scrollIntoView({ block: "nearest" });
  });

  return () => {
    stop();
    view.destroy();
  };
}

export function Editor() {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mount(parent.current as HTMLElement), []);
  return <div class="editor" ref={parent} />;
}
