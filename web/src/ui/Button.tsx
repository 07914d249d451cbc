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
  const isCopied = useSignal(false);
  async function onClick() {
    isCopied.value = await copy(text);
    setTimeout(() => {
      isCopied.value = false;
    }, 2000);
  }
  return (
    <>
      <Button icon={isCopied.value ? "tick" : "copy"} onClick={onClick} {...others} />
      <span class="unseen" aria-live="polite">
        {isCopied.value && "Copied"}
      </span>
    </>
  );
}
