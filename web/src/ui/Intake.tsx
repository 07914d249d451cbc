import "./Intake.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { openDropped } from "../model/import.js";
import { pasteOnPage } from "../model/paste.js";
import { type ShelfName, shown } from "../model/workspace.js";
import { isTextField } from "./focus.js";

const DESTINATIONS: Record<ShelfName, string> = {
  manifests: "the manifests",
  previous: "the previous version",
  installed: "what is installed",
};

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const isClaimed = event.target instanceof Element && event.target.closest("dialog, .cm-content");
  if (isClaimed || isTextField(event.target) || text.trim() === "") return;
  event.preventDefault();
  pasteOnPage(text);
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
  return <p class="drop-zone">Drop to add to {DESTINATIONS[shown.value]}</p>;
}
