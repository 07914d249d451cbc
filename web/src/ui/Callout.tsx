import type { ComponentChildren } from "preact";
import type { Tone } from "../model/verdict.js";
import { ToneIcon } from "./Icon.js";

export function Callout({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <div class="callout" data-tone={tone} role={tone === "note" ? undefined : "alert"}>
      <ToneIcon tone={tone} />
      {children}
    </div>
  );
}

/** Fills a panel that has nothing to list. */
export function Placeholder({ tone, title, children }: { tone: Tone | "none"; title: string; children?: string }) {
  return (
    <div class="placeholder">
      <ToneIcon tone={tone} />
      <strong>{title}</strong>
      <p class="quiet">{children}</p>
    </div>
  );
}
