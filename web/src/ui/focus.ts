/** Where the keyboard's focus is, and where it goes. */

/** Such a field has a paste and an undo of its own. */
export function isTextField(target: EventTarget | null): boolean {
  return target instanceof HTMLInputElement && ["text", "search"].includes(target.type);
}

/**
 * When the control that has the focus is removed, the browser drops the focus to the top of the page. This hands it
 * to the nearest element that is marked `data-takes-focus` instead.
 */
export function keepFocus(): void {
  let path: Element[] = [];
  window.addEventListener("focusin", (event) => {
    path = event.composedPath().filter((target) => target instanceof Element);
  });
  new MutationObserver(() => {
    if (path[0]?.isConnected !== false || document.activeElement !== document.body) return;
    const heirs = path.map((around) => around.querySelector<HTMLElement>("[data-takes-focus]"));
    heirs.find((heir) => heir?.isConnected)?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
