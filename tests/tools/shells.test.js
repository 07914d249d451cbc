// Completions in the shells that not every machine has. Bash is in `command.test.js`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { folderWith, program, withKubefitOnPath } from "../support.js";

const how = {
  cwd: folderWith({ "app.yaml": "" }),
  env: { ...withKubefitOnPath(), HOME: folderWith() },
  encoding: "utf8",
};

test("fish completes subcommands, flags, values and files", () => {
  const script = "kubefit completions fish | source; complete -C $argv[1] | cut -f1 | string join ' '; true";
  const offers = (line) => execFileSync(program("fish"), ["--no-config", "-c", script, `kubefit ${line}`], how).trim();
  assert.deepEqual(["ch", "fix --unsa", "plan --applier helm", "check ap"].map(offers), [
    "check",
    "--unsafe",
    "helm3 helm4",
    "app.yaml",
  ]);
});

test("zsh completes subcommands, flags, values and files", () => {
  // Completion works only on a terminal, so a second zsh is typed at, and echoes the line that it ends up with.
  const script = `zmodload zsh/zpty; zpty inner $0 -f -i
    zpty -w inner 'autoload -U compinit; compinit -u -D; source <(kubefit completions zsh); kubefit() { echo "<$*>" done }'
    for line in "$@"; do zpty -w inner "kubefit $line"$'\\t'; zpty -r inner seen '*> done*'; print -r -- $seen; done`;
  const lines = ["ch", "fix --un", "plan --applier fl", "check ap"];
  const screen = execFileSync(program("zsh"), ["-fc", script, program("zsh"), ...lines], { ...how, timeout: 60_000 });
  assert.deepEqual(screen.match(/(?<=<)[^<>]+(?=> done)/g), [
    "check",
    "fix --unsafe",
    "plan --applier flux",
    "check app.yaml",
  ]);
});
