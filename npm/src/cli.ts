#!/usr/bin/env node
/** `npx kubefit`: the shared command, on Node's files and streams. */

import { host } from "./command/host.js";
import { call } from "./command/module.js";

const words = process.argv.slice(2);

if (words[0] === "lsp" && !words.includes("--help") && !words.includes("-h")) {
  // A bundle of its own, which the other subcommands need not load.
  require("./lsp.cjs");
} else {
  try {
    process.exitCode = call((bindings) => bindings.command(words, host));
  } catch (error) {
    // Node's own code for a crash is 1, which would read as "errors found".
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 2;
  }
}
