import "./Setting.css";
import type { ComponentProps } from "preact";
import { Message } from "./Message.js";

type Props = ComponentProps<"input"> & {
  label: string;
  hint: string;
  /** Why what was entered cannot be used. */
  objection?: string;
};

/** One field of a dialog's form. */
export function Setting({ label, hint, objection, ...input }: Props) {
  return (
    <label class="setting">
      <strong>{label}</strong>
      <input
        class={input.type ? undefined : "field"}
        autocomplete="off"
        spellcheck={false}
        aria-invalid={objection !== undefined}
        {...input}
      />
      {objection && (
        <div class="objection" role="alert">
          <Message text={objection} />
        </div>
      )}
      <small>{hint}</small>
    </label>
  );
}
