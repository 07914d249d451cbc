/** Notices changes to the few files that checks depend on. It polls, since not every editor watches files. */

import { watchFile } from "node:fs";

const INTERVAL_MS = 500;

/** Returns a function that adds a file or folder to those watched. It need not exist yet. */
export function watcher(onChange: (path: string) => void): (path: string) => void {
  const watched = new Set<string>();
  return (path) => {
    if (watched.has(path)) return;
    watched.add(path);
    watchFile(path, { interval: INTERVAL_MS, persistent: false }, (now, before) => {
      if (now.ctimeMs !== before.ctimeMs) onChange(path);
    });
  };
}
