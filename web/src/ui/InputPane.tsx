import "./InputPane.css";
import { useRef } from "preact/hooks";
import { Editor } from "../editor/Editor.js";
import { addBlankFile, clear } from "../model/actions.js";
import { openChosen } from "../model/import.js";
import { contents, example, type ShelfName, selected, shelf, show, shown } from "../model/workspace.js";
import { Button } from "./Button.js";
import { DownloadButton } from "./DownloadButton.js";
import { FileList } from "./FileList.js";
import { HistoryBar } from "./HistoryBar.js";
import { Message } from "./Message.js";
import { Pane } from "./Pane.js";
import { RenameButton } from "./RenameButton.js";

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
  return (
    <>
      <Chooser what="files" />
      <Chooser what="folder" />
      <Button look="plain" icon="plus" label="New file" onClick={addBlankFile} />
      <DownloadButton />
      <Button look="plain" icon="trash" label="Clear" onClick={clear} />
    </>
  );
}

function Hint() {
  if (selected.value.original?.hasInvalidBytes) {
    return (
      <p class="hint" data-tone="warning">
        This file is not valid UTF-8, so kubectl reads � for some of its bytes. A download keeps them.
      </p>
    );
  }
  if (shown.value === "previous") {
    return <p class="hint">The same manifests as they were last applied. Each object here is checked as an update.</p>;
  }
  if (shown.value === "installed") {
    const text = "What the cluster already runs: CRD files, or the output of `kubectl get crd,namespace -o yaml`.";
    return <Message class="hint" text={text} />;
  }
  if (!example.value) return null;
  return (
    <p class="hint">
      <strong>Example.</strong> {example.value.about} Paste your own manifest or error to replace it.
    </p>
  );
}

export function InputPane() {
  const tabs: { value: ShelfName; title: string; count: number }[] = [
    { value: "manifests", title: "Manifests", count: contents.value.manifests.length },
    { value: "previous", title: "Previous", count: contents.value.previous.length },
    { value: "installed", title: "Installed", count: contents.value.installed.length },
  ];
  return (
    <Pane label="Input" selected={shown.value} onSelect={show} tabs={tabs} tools={<Tools />}>
      <Hint />
      <div class="input">
        <div>
          {shelf.value.sources.length > 1 && <FileList />}
          <Editor />
        </div>
      </div>
      <HistoryBar>
        <RenameButton />
      </HistoryBar>
    </Pane>
  );
}
