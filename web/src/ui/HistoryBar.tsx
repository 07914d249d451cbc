import "./HistoryBar.css";
import type { ComponentChildren } from "preact";
import { history } from "../model/workspace.js";
import { Button } from "./Button.js";
import { isTextField } from "./focus.js";
import { useWindowEvent } from "./useWindowEvent.js";

function onKeyDown(event: KeyboardEvent): void {
  // A dialog covers what would change.
  if (isTextField(event.target) || document.querySelector("dialog")) return;
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  // On a keyboard without Latin letters, shortcuts go by the key's place.
  const letter = /^\p{ASCII}+$/u.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  if (letter === "Z" && !event.shiftKey) history.undo();
  else if (letter === "Z" || (letter === "Y" && event.ctrlKey)) history.redo();
  else return;
  event.preventDefault();
}

/** Undo and Redo, and what was done last. `children` stand at the other end. */
export function HistoryBar({ children }: { children: ComponentChildren }) {
  useWindowEvent("keydown", onKeyDown);
  const [done, undone] = [history.undoable.value, history.redoable.value];
  return (
    <div class="history-bar">
      <Button look="plain small" icon="undo" title={done} aria-disabled={!done} onClick={() => history.undo()}>
        Undo
      </Button>
      <Button look="plain small" icon="redo" label="Redo" aria-disabled={!undone} onClick={() => history.redo()} />
      <p class="quiet" role="status" aria-label="Last change">
        {undone ? `Undone: ${undone}` : done}
      </p>
      {children}
    </div>
  );
}
