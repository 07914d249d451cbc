import "./Intake.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { openDropped } from "../model/import.js";
import { example, manifests, replaceExample, shelf } from "../model/workspace.js";

/** A whole manifest takes the place of an untouched example. Anything less is an edit of it. */
function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const isIn = (selector: string) => event.target instanceof Element && event.target.closest(selector) !== null;
  if (isIn("dialog, .cm-panel, [type=search]")) return;
  const selected = shelf.value.selected.value;
  const isWhole = text.includes("apiVersion") && text.includes("kind");
  if (shelf.value === manifests && example.value && isWhole) replaceExample(text);
  else if (selected.isBlank.value && !isIn(".cm-content")) selected.rewrite(text);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** Takes files and text that are dropped or pasted anywhere on the page. */
export function Intake() {
  const isDragging = useSignal(false);

  useLayoutEffect(() => {
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // The editor would insert a dropped file at the cursor.
      event.stopPropagation();
      isDragging.value = event.type === "dragleave" ? event.relatedTarget !== null : event.type !== "drop";
      if (event.type === "drop") openDropped(event.dataTransfer);
    }
    const unmounted = new AbortController();
    const options = { capture: true, signal: unmounted.signal };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      window.addEventListener(type, onDrag, options);
    window.addEventListener("paste", onPaste, options);
    return () => unmounted.abort();
  }, []);

  if (!isDragging.value) return null;
  return <p class="drop-zone">Drop to add to {shelf.value === manifests ? "the manifests" : "what is installed"}</p>;
}
