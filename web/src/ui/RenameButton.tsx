import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { renameSelected } from "../model/actions.js";
import { baseName, objectionTo } from "../model/names.js";
import { selected, shelf } from "../model/workspace.js";
import { Button } from "./Button.js";
import { Dialog } from "./Dialog.js";
import { Setting } from "./Setting.js";

function RenameDialog({ onClose }: { onClose: () => void }) {
  const id = useId();
  const objection = useSignal<string>();
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    const name = String(new FormData(event.currentTarget as HTMLFormElement).get("name")).trim();
    const others = shelf.value.sources.filter((source) => source !== selected.value).map((source) => source.name);
    objection.value = objectionTo(name, others);
    if (objection.value) return;
    renameSelected(name);
    onClose();
  }
  const rename = (
    <Button look="primary" type="submit" form={id}>
      Rename
    </Button>
  );
  return (
    <Dialog title="Rename the file" onClose={onClose} actions={rename}>
      <form id={id} onSubmit={onSubmit}>
        <Setting
          name="name"
          autofocus
          defaultValue={selected.value.name}
          onFocus={(event) => event.currentTarget.select()}
          objection={objection.value}
          label="Name"
          hint="A slash puts the file in a folder."
        />
      </form>
    </Dialog>
  );
}

/** Shows the name of the file in the editor. */
export function RenameButton() {
  const isOpen = useSignal(false);
  const setOpen = (value: boolean) => () => {
    isOpen.value = value;
  };
  const { name } = selected.value;
  return (
    <>
      <Button look="plain small" icon="pencil" label={`Rename ${name}`} onClick={setOpen(true)}>
        <span>{baseName(name)}</span>
      </Button>
      {isOpen.value && <RenameDialog onClose={setOpen(false)} />}
    </>
  );
}
