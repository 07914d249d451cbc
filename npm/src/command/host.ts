/** Node's files and streams, as `Host` in the crate `kubefit-workspace` describes them. */

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { EntryKind, Host } from "../bindings/kubefit-command.js";
import { runAll } from "./programs.js";

const CHUNK_BYTES = 1 << 16;

export const host: Host = {
  workingFolder: () => process.cwd(),
  kindOf: (path) => kindOf(fs.statSync(path)),
  readFolder: (path) =>
    fs.readdirSync(path, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) })),
  readFile: (path, limit) => withFile(fs.openSync(path, "r"), (file) => readUpTo(limit, file, fs.fstatSync(file).size)),
  readInput: (limit) => readUpTo(limit, 0, 0),
  realPath: (path) => fs.realpathSync.native(path),
  isWritable: (path) => withFile(fs.openSync(path, "r+"), (file) => (fs.fstatSync(file).mode & 0o222) !== 0),
  createFile: (path, bytes, isPrivate) => save(fs.openSync(path, "wx", isPrivate ? 0o600 : 0o666), bytes),
  overwrite: (path, bytes) => save(fs.openSync(path, "r+"), bytes),
  createFolder: (path) => fs.mkdirSync(path, { recursive: true }),
  rename: fs.renameSync,
  removeFile: fs.unlinkSync,
  createTemporaryFolder: () => fs.mkdtempSync(join(tmpdir(), "kubefit-")),
  writeTemporaryFile(path, bytes) {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, bytes);
  },
  removeTemporaryFolder: (path) => fs.rmSync(path, { recursive: true }),
  run: runAll,
  write(descriptor, bytes) {
    for (let done = 0; done < bytes.length; ) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
  },
  // `node:tty` loads all of Node's networking, which a run into a pipe is spared.
  isTerminal: (descriptor) => fs.fstatSync(descriptor).isCharacterDevice() && require("node:tty").isatty(descriptor),
  variable: (name) => process.env[name],
};

function kindOf(entry: fs.Stats | fs.Dirent): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "special";
}

function withFile<T>(descriptor: number, work: (descriptor: number) => T): T {
  try {
    return work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function save(descriptor: number, bytes: Uint8Array): void {
  withFile(descriptor, (file) => {
    fs.writeFileSync(file, bytes);
    fs.ftruncateSync(file, bytes.length);
    fs.fsyncSync(file);
  });
}

/** A pipe has no size beforehand, and a file may grow, so the bytes are counted too. */
function readUpTo(limit: number, descriptor: number, expectedSize: number): Uint8Array {
  const chunks: Uint8Array[] = [];
  const buffer = Buffer.allocUnsafe(Math.min(expectedSize || CHUNK_BYTES, CHUNK_BYTES));
  for (let total = 0; Math.max(total, expectedSize) <= limit; ) {
    const length = whenReady(() => fs.readSync(descriptor, buffer));
    if (length === 0) return Buffer.concat(chunks);
    chunks.push(Buffer.from(buffer.subarray(0, length)));
    total += length;
  }
  throw Object.assign(new Error("too large"), { code: "EFBIG" });
}

/** A parent that shares a pipe, as `npx` does, may have made it non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows' way to say that a pipe has ended.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
