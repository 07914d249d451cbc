import { useLayoutEffect } from "preact/hooks";

/** Hears keys wherever the focus is. */
export function useWindowKeys(onKeyDown: (event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [onKeyDown]);
}
