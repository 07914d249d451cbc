/** Node's files and streams, as `Host` in the crate `kubefit-command` describes them. */

import * as fs from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Host } from "./bindings/kubefit.js";

export const host: Host = {
  readFolder: (path) => fs.readdirSync(path, { withFileTypes: true }),
  readFile: (path) => fs.readFileSync(path),
  readInput,
  // Bytes cross into wasm in one copy, and a string a character at a time.
  toUtf8: (bytes) => Buffer.from(legacyHookDecode(bytes)),
  workingFolder: () => process.cwd(),
  writablePath,
  createFile,
  createFolder: (path) => fs.mkdirSync(path, { recursive: true }),
  rename: fs.renameSync,
  removeFile: fs.unlinkSync,
  write(descriptor, bytes) {
    for (let done = 0; done < bytes.length; ) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
  },
  // `node:tty` loads all of Node's networking, which a run into a pipe is spared.
  isTerminal: (descriptor) => fs.fstatSync(descriptor).isCharacterDevice() && require("node:tty").isatty(descriptor),
  variable: (name) => process.env[name],
};

function readInput(): Uint8Array {
  const chunks: Uint8Array[] = [];
  const buffer = Buffer.allocUnsafe(1 << 16);
  for (;;) {
    const length = whenReady(() => fs.readSync(0, buffer));
    if (length === 0) return Buffer.concat(chunks);
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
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

function writablePath(path: string): string {
  fs.accessSync(path, fs.constants.W_OK);
  if ((fs.statSync(path).mode & 0o222) === 0) throw Object.assign(new Error("read-only"), { code: "EACCES" });
  return fs.realpathSync(path);
}

function createFile(path: string, bytes: Uint8Array, modelPath?: string): void {
  const model = modelPath === undefined ? undefined : fs.statSync(modelPath);
  const descriptor = fs.openSync(path, "wx", model ? 0o600 : 0o666);
  try {
    if (model) {
      try {
        fs.fchownSync(descriptor, model.uid, model.gid);
      } catch {
        // Only root may give a file away.
      }
      fs.fchmodSync(descriptor, model.mode);
    }
    fs.writeFileSync(descriptor, bytes);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
