import "./Editor.css";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorSelection, EditorState, type StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { editSelected } from "../model/actions.js";
import { changesBetween } from "../model/difference.js";
import { report } from "../model/results.js";
import type { Source } from "../model/source.js";
import { type ShelfName, selected, shown, spotlight } from "../model/workspace.js";
import { extensions } from "./extensions.js";
import { trackRuns } from "./runs.js";
import { underlines } from "./underlines.js";

const INVITATIONS: Record<ShelfName, string> = {
  manifests: "Paste YAML, JSON or an error here, or drop files or a folder.",
  previous: "Paste the manifests as they were last applied.",
  installed: "Paste what the cluster already runs.",
};

/** Marks a change that the workspace has made already. */
const fromWorkspace = Annotation.define<true>();

/** One view shows each file in turn. The workspace has the text, and the editor only its cursor, folds and scrolling. */
function mount(parent: HTMLElement): () => void {
  const putAside = new Map<number, { source: Source; state: EditorState; scroll: StateEffect<unknown> }>();
  const runOf = trackRuns();
  let inView: Source | undefined;

  const view = new EditorView({
    parent,
    dispatchTransactions(transactions) {
      view.update(transactions);
      batch(() => {
        for (const transaction of transactions) {
          const run = runOf(transaction);
          if (!transaction.docChanged || transaction.annotation(fromWorkspace)) continue;
          editSelected(transaction.changes, run);
          inView = selected.peek();
        }
      });
    },
  });

  /** Returns the version of the file that the view then has. */
  function switchTo(source: Source): Source {
    if (inView) putAside.set(inView.id, { source: inView, state: view.state, scroll: view.scrollSnapshot() });
    const known = putAside.get(source.id);
    const abilities = () => extensions(() => selected.peek().name, INVITATIONS[shown.value]);
    view.setState(known?.state ?? EditorState.create({ doc: source.doc, extensions: abilities() }));
    view.dispatch({ effects: known?.scroll ?? EditorView.scrollIntoView(0) });
    return known?.source ?? source;
  }

  function show(source: Source): void {
    const before = inView?.id === source.id ? inView : switchTo(source);
    inView = source;
    const changes = before.doc === source.doc ? undefined : changesBetween(before.doc, source.doc);
    // The cursor goes to the first change, so that an undo or a fix can be seen.
    let selection: { anchor: number } | undefined;
    changes?.iterChangedRanges((from, to, newFrom, newTo) => {
      selection ??= { anchor: to - from === before.doc.length ? newFrom : newTo };
    });
    const scrollIntoView = selection !== undefined;
    view.dispatch({ changes, selection, scrollIntoView, annotations: fromWorkspace.of(true) });
  }

  let underlined: { source: Source; report: unknown } | undefined;

  const stop = effect(() => {
    const source = selected.value;
    if (source !== inView) untracked(() => show(source));

    // While the report is stale, the editor moves the old underlines along with the text.
    const current = report.value.value;
    if (!report.isStale.value && (underlined?.source !== source || underlined.report !== current)) {
      underlined = { source, report: current };
      view.dispatch(setDiagnostics(view.state, underlines(current?.diagnostics ?? [], shown.value, source)));
    }

    if (!spotlight.value) return;
    const { range } = spotlight.value;
    spotlight.value = undefined;
    if (range) {
      const selection = EditorSelection.range(range.to, range.from);
      view.dispatch({ selection, effects: EditorView.scrollIntoView(range.from, { y: "center" }) });
    }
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
