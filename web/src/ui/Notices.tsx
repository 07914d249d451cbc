import "./Notices.css";
import { useSignalEffect } from "@preact/signals";
import { notice, problem } from "../model/notices.js";
import { Button } from "./Button.js";
import { Callout } from "./Callout.js";
import { useWindowKeys } from "./useWindowKeys.js";

function dismissNotice(): void {
  notice.value = undefined;
}

function dismissProblem(): void {
  problem.value = undefined;
}

/** Text fields have an undo of their own, and a dialog covers what would change. */
function onKeyDown({ key, ctrlKey, metaKey, shiftKey, target }: KeyboardEvent): void {
  if (key !== "z" || shiftKey || !(ctrlKey || metaKey)) return;
  if (!(target as Element).closest("dialog, .cm-editor, .field")) notice.value?.undo?.();
}

export function Problem() {
  if (!problem.value) return null;
  return (
    <Callout tone="error">
      <p>{problem.value}</p>
      <Button look="plain small push" icon="cross" label="Dismiss" onClick={dismissProblem} />
    </Callout>
  );
}

export function Toast() {
  useWindowKeys(onKeyDown);
  // An offer to undo never runs out.
  useSignalEffect(() => {
    if (!notice.value || notice.value.undo) return;
    const timer = setTimeout(dismissNotice, 3000);
    return () => clearTimeout(timer);
  });
  const { text, undo } = notice.value ?? {};
  return (
    <div class="toast" role="status" aria-label="Last change">
      {text && <p>{text}</p>}
      {undo && (
        <Button look="small" onClick={undo}>
          Undo
        </Button>
      )}
      {text && <Button look="plain small" icon="cross" label="Dismiss" onClick={dismissNotice} />}
    </div>
  );
}
