import { useSignal } from "@preact/signals";
import type { ComponentProps } from "preact";
import { copy } from "../model/export.js";
import { Icon, type IconName } from "./Icon.js";

type Props = ComponentProps<"button"> & {
  icon?: IconName;
  /** Classes of controls.css, such as `primary small`. */
  look?: string;
  /** For a button that shows only its icon, or too few words. */
  label?: string;
};

export function Button({ icon, look = "", label, children, ...others }: Props) {
  return (
    <button type="button" class={`button ${look}`} aria-label={label} title={label} {...others}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function CopyButton({ text, ...others }: Props & { text: string }) {
  const outcome = useSignal<"copied" | "refused">();
  async function onClick() {
    outcome.value = (await copy(text)) ? "copied" : "refused";
    setTimeout(() => {
      if (outcome.value === "copied") outcome.value = undefined;
    }, 2000);
  }
  return (
    <>
      <Button icon={outcome.value === "copied" ? "tick" : "copy"} onClick={onClick} {...others} />
      <span class="unseen" aria-live="polite">
        {outcome.value === "copied" && "Copied"}
      </span>
      {outcome.value === "refused" && (
        <p class="objection" role="alert">
          The browser does not let this page use the clipboard. Select the text, or download it.
        </p>
      )}
    </>
  );
}
