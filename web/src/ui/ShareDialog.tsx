import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { type Shared, toFragment } from "../model/link.js";
import { foreground, release } from "../model/results.js";
import { settings } from "../model/settings.js";
import { toFile } from "../model/source.js";
import { counted, listedFiles } from "../model/wording.js";
import { contents } from "../model/workspace.js";
import { Button, CopyButton } from "./Button.js";
import { Callout } from "./Callout.js";
import { Dialog } from "./Dialog.js";

/** Chromium opens no longer address. */
const LONGEST_LINK = 2 << 20;
/** Chat and mail programs cut longer ones. */
const LONG_LINK = 4000;

function snapshot(): Shared {
  const { manifests, previous, installed } = contents.value;
  // The release is always named, since the newest one changes.
  const pinned = { ...settings.value, kubernetes: release.value };
  return {
    files: manifests.map(toFile),
    previous: previous.map(toFile),
    installed: installed.map(toFile),
    settings: pinned,
  };
}

/** Without the checker, no file is known to be free of Secrets. */
function secretHolders({ files, previous = [], installed }: Shared): Promise<string[]> {
  const all = [...files, ...previous, ...installed];
  return foreground.ask("secretHolders", all).catch(() => all.map(({ name }) => name));
}

function SecretWarning({ names }: { names: string[] }) {
  return (
    <Callout tone="warning">
      <p>
        <strong>There may be a Secret in {listedFiles(names)}.</strong> Anyone who sees the link can read it, and a link
        cannot be taken back.
      </p>
    </Callout>
  );
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const shared = useMemo(snapshot, []);
  const secrets = useSignal<string[]>([]);
  const link = useSignal<string>();
  async function makeLink() {
    link.value = new URL(location.pathname, location.href).href + (await toFragment(shared));
  }
  useEffect(() => {
    secretHolders(shared).then((names) => {
      secrets.value = names;
      if (names.length === 0) makeLink();
    });
  }, []);

  const length = link.value?.length ?? 0;
  const usable = length <= LONGEST_LINK ? link.value : undefined;
  const actions = usable ? (
    <CopyButton look="primary" text={usable}>
      Copy link
    </CopyButton>
  ) : (
    secrets.value.length > 0 && length === 0 && <Button onClick={makeLink}>Make the link anyway</Button>
  );
  return (
    <Dialog title="Share a link" onClose={onClose} actions={actions}>
      <p class="quiet">
        The files and settings are packed into the link itself, after the #. Browsers send that part to no server.
      </p>
      {secrets.value.length > 0 && <SecretWarning names={secrets.value} />}
      {secrets.value.length === 0 && length === 0 && <p>Looking for Secrets…</p>}
      {usable && (
        <input
          class="field"
          readOnly
          data-takes-focus
          aria-label="Link"
          value={usable}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {length > LONG_LINK && (
        <Callout tone={usable ? "note" : "error"}>
          <p tabIndex={-1} data-takes-focus>
            The link has {counted(length, "character")}.{" "}
            {usable ? "Chat and mail programs may cut it short." : "No browser opens that: download the files instead."}
          </p>
        </Callout>
      )}
    </Dialog>
  );
}
