import "./FixDialog.css";
import { useSignal } from "@preact/signals";
import type { FixLabel } from "../engine/operations.js";
import { acceptProposal, type Proposal, preview, proposal, propose } from "../model/fixes.js";
import { Button } from "./Button.js";
import { Callout } from "./Callout.js";
import { Dialog } from "./Dialog.js";
import { Diff } from "./Diff.js";
import { Message } from "./Message.js";

const MOST_SAFE_TITLES = 6;

function close(): void {
  proposal.value = undefined;
}

/** Each distinct fix once. No unsafe one is left out, since its title says what to verify. */
function Titles({ fixes, safe }: { fixes: FixLabel[]; safe: boolean }) {
  const distinct = [
    ...Map.groupBy(
      fixes.filter((fix) => fix.safe === safe),
      ({ title }) => title,
    ),
  ];
  const shown = safe ? distinct.slice(0, MOST_SAFE_TITLES) : distinct;
  return (
    <>
      {shown.map(([title, alike]) => (
        <li key={title}>
          <span class="badge" data-tone={safe ? "ok" : "warning"}>
            {safe ? "safe" : "unsafe"}
          </span>
          <Message text={alike.length > 1 ? `${title} (${alike.length} times)` : title} />
        </li>
      ))}
      {distinct.length > shown.length && <li class="quiet">And {distinct.length - shown.length} more safe fixes.</li>}
    </>
  );
}

function Changes() {
  if (preview.error.value) {
    return (
      <Callout tone="error">
        <Message text={preview.error.value} />
      </Callout>
    );
  }
  if (!preview.value.value) return <p class="quiet">Working out the changes…</p>;
  const { fixes, rewrites } = preview.value.value;
  if (rewrites.length === 0) return <p class="quiet">Nothing here can be fixed without guessing.</p>;
  return (
    <>
      {fixes.some(({ safe }) => !safe) && (
        <Callout tone="warning">
          <p>An unsafe fix has to guess what you meant. Read the change before you deploy it.</p>
        </Callout>
      )}
      <ul class="fix-titles">
        <Titles fixes={fixes} safe={false} />
        <Titles fixes={fixes} safe={true} />
      </ul>
      <Diff rewrites={rewrites} />
    </>
  );
}

function Review({ wanted }: { wanted: Proposal }) {
  // Once the choice has been offered it stays, or it would vanish under the pointer.
  const wasOffered = useSignal(false);
  const { leavesUnsafe, rewrites = [] } = preview.value.value ?? {};
  function toggleUnsafe(unsafe: boolean) {
    wasOffered.value = true;
    propose({ unsafe });
  }
  const actions = (
    <>
      {"unsafe" in wanted && (leavesUnsafe || wasOffered.value) && (
        <label class="fix-unsafe row">
          <input type="checkbox" checked={wanted.unsafe} onChange={() => toggleUnsafe(!wanted.unsafe)} />
          Include unsafe fixes
        </label>
      )}
      <Button onClick={close}>Cancel</Button>
      <Button look="primary" disabled={preview.isStale.value || rewrites.length === 0} onClick={acceptProposal}>
        Apply
      </Button>
    </>
  );
  return (
    <Dialog
      title={"finding" in wanted ? "Review the fix" : "Review all fixes"}
      isWide
      onClose={close}
      actions={actions}
    >
      <div class="stack" aria-busy={preview.isStale.value}>
        <Changes />
      </div>
    </Dialog>
  );
}

export function FixDialog() {
  return proposal.value ? <Review wanted={proposal.value} /> : null;
}
