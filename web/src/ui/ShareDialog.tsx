import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { mayHoldSecret, type Shared, toFragment } from "../model/link.js";
import { release } from "../model/results.js";
import { settings } from "../model/settings.js";
import type { Shelf } from "../model/shelf.js";
import { counted, listed } from "../model/wording.js";
import { installed, manifests } from "../model/workspace.js";
import { Button, CopyButton } from "./Button.js";
import { Callout } from "./Callout.js";
import { Dialog } from "./Dialog.js";

/** Chromium opens no longer address. */
const LONGEST_LINK = 2 << 20;
/** Chat and mail programs cut longer ones. */
const LONG_LINK = 4000;
const MOST_NAMES = 4;

function snapshot(): Shared {
  const filesOf = ({ isBlank, sources }: Shelf) =>
    isBlank.value ? [] : sources.value.map((source) => source.toFile());
  // The release is always named, since the newest one changes.
  const pinned = { ...settings.value, kubernetes: release.value };
  return { files: filesOf(manifests), installed: filesOf(installed), settings: pinned };
}

function SecretWarning({ names }: { names: string[] }) {
  const others = names.length > MOST_NAMES ? [counted(names.length - MOST_NAMES, "other file")] : [];
  return (
    <Callout tone="warning">
      <p>
        <strong>There seems to be a Secret in {listed([...names.slice(0, MOST_NAMES), ...others])}.</strong> Anyone who
        sees the link can read it, and a link cannot be taken back.
      </p>
    </Callout>
  );
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const shared = useMemo(snapshot, []);
  const secrets = useMemo(() => [...shared.files, ...shared.installed].filter(mayHoldSecret), []);
  const link = useSignal<string>();
  async function makeLink() {
    link.value = new URL(location.pathname, location.href).href + (await toFragment(shared));
  }
  useEffect(() => {
    if (secrets.length === 0) makeLink();
  }, []);

  const length = link.value?.length ?? 0;
  const usable = length <= LONGEST_LINK ? link.value : undefined;
  const actions = usable ? (
    <CopyButton look="primary" text={usable}>
      Copy link
    </CopyButton>
  ) : (
    secrets.length > 0 && length === 0 && <Button onClick={makeLink}>Make the link anyway</Button>
  );
  return (
    <Dialog title="Share a link" onClose={onClose} actions={actions}>
      <p class="quiet">
        The files and settings are packed into the link itself, after the #. Browsers send that part to no server.
      </p>
      {secrets.length > 0 && <SecretWarning names={secrets.map(({ name }) => name)} />}
      {usable && (
        <input
          class="field"
          readOnly
          aria-label="Link"
          value={usable}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {length > LONG_LINK && (
        <Callout tone={usable ? "note" : "error"}>
          <p>
            The link has {counted(length, "character")}.{" "}
            {usable ? "Chat and mail programs may cut it short." : "No browser opens that: download the files instead."}
          </p>
        </Callout>
      )}
    </Dialog>
  );
}
