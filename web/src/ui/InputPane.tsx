import "./InputPane.css";
import { useRef } from "preact/hooks";
import { Editor } from "../editor/Editor.js";
import { download } from "../model/export.js";
import { openChosen } from "../model/import.js";
import type { Shelf } from "../model/shelf.js";
import { addBlankFile, clear, example, installed, manifests, shelf } from "../model/workspace.js";
import { Button } from "./Button.js";
import { FileList } from "./FileList.js";
import { Message } from "./Message.js";
import { Pane } from "./Pane.js";

function Chooser({ what }: { what: "files" | "folder" }) {
  const input = useRef<HTMLInputElement>(null);
  function onChange({ currentTarget }: { currentTarget: HTMLInputElement }) {
    openChosen([...(currentTarget.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    currentTarget.value = "";
  }
  const isFolder = what === "folder";
  return (
    <>
      <Button
        look="plain"
        icon={isFolder ? "folder" : "file"}
        label={`Open ${what}`}
        onClick={() => input.current?.click()}
      >
        <span class="tool-name">Open {what}</span>
      </Button>
      <input ref={input} type="file" multiple hidden onChange={onChange} {...{ webkitdirectory: isFolder }} />
    </>
  );
}

function Tools() {
  const { isBlank, sources } = shelf.value;
  const save = () =>
    download(
      sources.value.map((source) => source.toFile()),
      "manifests.zip",
    );
  return (
    <>
      <Chooser what="files" />
      <Chooser what="folder" />
      <Button look="plain" icon="plus" label="New file" onClick={addBlankFile} />
      <Button
        look="plain"
        icon="download"
        label="Download"
        aria-disabled={isBlank.value}
        onClick={() => isBlank.value || save()}
      />
      <Button look="plain" icon="trash" label="Clear" onClick={clear} />
    </>
  );
}

function Hint() {
  if (shelf.value === installed) {
    const text = "What the cluster already runs: CRD files, or the output of `kubectl get crd,namespace -o yaml`.";
    return <Message class="hint" text={text} />;
  }
  if (!example.value) return null;
  return (
    <p class="hint">
      <strong>Example.</strong> {example.value.about} Paste your own manifest to replace it.
    </p>
  );
}

function fileCount({ isBlank, sources }: Shelf): number {
  return isBlank.value ? 0 : sources.value.length;
}

export function InputPane() {
  const tabs = [
    { value: manifests, title: "Manifests", count: fileCount(manifests) },
    { value: installed, title: "Installed", count: fileCount(installed) },
  ];
  return (
    <Pane label="Input" selected={shelf} tabs={tabs} tools={<Tools />}>
      <Hint />
      <div class="input">
        <div>
          {shelf.value.sources.value.length > 1 && <FileList />}
          <Editor />
        </div>
      </div>
    </Pane>
  );
}
