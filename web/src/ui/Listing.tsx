import type { ComponentChildren } from "preact";

export function Listing({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to reach what scrolls
    <pre class="listing" tabIndex={0}>
      {children}
    </pre>
  );
}
