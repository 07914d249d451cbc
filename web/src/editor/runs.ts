import { Transaction } from "@codemirror/state";

const PAUSE_MS = 1000;
const KEYSTROKES = ["input.type", "delete.backward", "delete.forward"];

/**
 * Returns a function that gives each transaction its run, which is one step of the history. Keystrokes of one kind
 * share a run until the user pauses or moves the cursor, so no run both writes a text and deletes it.
 */
export function trackRuns(): (transaction: Transaction) => symbol {
  let last = { run: Symbol(), kind: undefined as string | undefined, time: 0 };
  return (transaction) => {
    if (!transaction.docChanged && !transaction.selection) return last.run;
    const kind = KEYSTROKES.find((event) => transaction.isUserEvent(event));
    const time = transaction.annotation(Transaction.time) ?? 0;
    const goesOn = kind && kind === last.kind && time - last.time < PAUSE_MS;
    last = { run: goesOn ? last.run : Symbol(), kind, time };
    return last.run;
  };
}
