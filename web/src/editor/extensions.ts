/** What the editor can do, and the classes that it gives to syntax. */

import { defaultKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, foldGutter, foldKeymap, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { pasteInEditor } from "../model/paste.js";
import { history } from "../model/workspace.js";
import { assistance } from "./assistance.js";

const syntax = HighlightStyle.define([
  { tag: tags.propertyName, class: "syntax-key" },
  { tag: tags.string, class: "syntax-string" },
  { tag: [tags.labelName, tags.typeName, tags.keyword], class: "syntax-anchor" },
  { tag: [tags.comment, tags.meta, tags.punctuation], class: "syntax-quiet" },
]);

/** The editor has no history of its own: however the user asks to undo, the workspace's answers. */
const workspaceEvents = EditorView.domEventHandlers({
  beforeinput({ inputType }) {
    if (inputType === "historyUndo") history.undo();
    if (inputType === "historyRedo") history.redo();
    return inputType.startsWith("history");
  },
  paste({ clipboardData }, { state }) {
    const text = clipboardData?.getData("text/plain");
    return text ? pasteInEditor(text, state.selection.main) : false;
  },
});

/** Tab is left alone, so that it moves the focus as everywhere else. */
export function extensions(fileName: () => string, invitation: string): Extension {
  return [
    lintGutter(),
    lineNumbers(),
    foldGutter(),
    highlightActiveLineGutter(),
    highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
    drawSelection(),
    bracketMatching(),
    search({ top: true }),
    yaml(),
    syntaxHighlighting(syntax),
    placeholder(invitation),
    EditorView.contentAttributes.of(() => ({ "aria-label": `Text of ${fileName()}`, tabindex: "0" })),
    workspaceEvents,
    assistance,
    keymap.of([
      { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
      ...defaultKeymap,
      ...searchKeymap,
      ...foldKeymap,
    ]),
  ];
}
