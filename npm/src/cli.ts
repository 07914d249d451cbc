#!/usr/bin/env node
/** `npx kubefit`: the shared command, on Node's files and streams. */

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isatty } from "node:tty";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import type { Host } from "./bindings/kubefit.js";
import { call } from "./engine.js";
import "./node.js";

const host: Host = {
  readFolder: (path) => readdirSync(path, { withFileTypes: true }),
  readFile: (path) => decode(readFileSync(path)),
  readInput: () => decode(readFileSync(0)),
  writeFile: (path, text) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  },
  write: (descriptor, text) => writeFileSync(descriptor, text),
  isTerminal: isatty,
  variable: (name) => process.env[name],
};

try {
  process.exitCode = call((bindings) => bindings.command(process.argv.slice(2), host));
} catch (error) {
  // Node's own code for a crash is 1, which would read as "errors found".
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}
