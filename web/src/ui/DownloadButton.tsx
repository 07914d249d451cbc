import { useSignal } from "@preact/signals";
import { type Download, downloadShelf, prepareDownload } from "../model/downloads.js";
import type { Outgoing } from "../model/export.js";
import { listedFiles } from "../model/wording.js";
import { isBlank, shelf } from "../model/workspace.js";
import { Button } from "./Button.js";
import { Callout } from "./Callout.js";
import { Dialog } from "./Dialog.js";
import { Listing } from "./Listing.js";

function DownloadDialog({ files, renamed, lossy, onClose }: Download & { onClose: () => void }) {
  const take = (chosen: Outgoing[]) => () => {
    downloadShelf(chosen);
    onClose();
  };
  const actions = renamed ? (
    <>
      <Button onClick={take(files)}>Keep my names</Button>
      <Button look="primary" onClick={take(renamed)}>
        Use these names
      </Button>
    </>
  ) : (
    <Button onClick={take(files)}>Download anyway</Button>
  );
  return (
    <Dialog title="Before you download" onClose={onClose} actions={actions}>
      {lossy.length > 0 && (
        <Callout tone="warning">
          <p>
            <strong>Some characters of {listedFiles(lossy)} will be lost.</strong> They are not valid UTF-8, and the
            words that hold them were edited, so they are saved as �. Type them again to keep them.
          </p>
        </Callout>
      )}
      {renamed && (
        <>
          <p>
            kubectl applies a folder by file name, and reads only .yaml, .yml and .json files. Under your names, it
            would not apply what was checked here. Under these, it does:
          </p>
          <Listing>{renamed.map(({ name }) => name).join("\n")}</Listing>
        </>
      )}
    </Dialog>
  );
}

/** Downloads at once, unless the download would differ from what is on show. */
export function DownloadButton() {
  const pending = useSignal<Download>();
  const isEmpty = isBlank(shelf.value);
  function start() {
    if (isEmpty) return;
    const download = prepareDownload();
    if (download.renamed || download.lossy.length > 0) pending.value = download;
    else downloadShelf(download.files);
  }
  function close() {
    pending.value = undefined;
  }
  return (
    <>
      <Button look="plain" icon="download" label="Download" aria-disabled={isEmpty} onClick={start} />
      {pending.value && <DownloadDialog {...pending.value} onClose={close} />}
    </>
  );
}
