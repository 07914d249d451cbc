import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button.js";

interface Props {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ title, isWide, onClose, actions, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} class={isWide ? "dialog wide" : "dialog"} aria-labelledby={titleId} onClose={onClose}>
      <header class="row">
        <h2 id={titleId}>{title}</h2>
        <Button look="plain push" icon="cross" label="Close" onClick={onClose} />
      </header>
      <div class="stack">{children}</div>
      {actions && <footer class="row">{actions}</footer>}
    </dialog>
  );
}
