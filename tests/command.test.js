import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { check, format, rules, versions } from "kubefit";
import { commands, folderWith, forEachCommand, oldBudget, root, valid, widget, widgetDefinition } from "./support.js";

const ESCAPE = "\u001b";
const files = { "old.yaml": oldBudget, "valid.yaml": valid };
const oldInput = [{ name: "old.yaml", text: oldBudget }];

forEachCommand((kubefit) => {
  const report = (args, how) => JSON.parse(kubefit(["check", "--output", "json", ...args], how).stdout);
  const filesWithFindings = (args, how) => [...new Set(report(args, how).diagnostics.map(({ file }) => file))];

  test("a valid file gets one line and exit 0", () => {
    const stdout = "Kubernetes 1.34: no errors; 1 object read\n";
    assert.deepEqual(kubefit(["check", "-k", "v1.34.1-eks", "valid.yaml"], { files }), {
      status: 0,
      stdout,
      stderr: "",
    });
  });

  test("an error gets its rule, line, object and exit 1", () => {
    const { status, stdout } = kubefit(["check", "-k", "1.25", "old.yaml", "valid.yaml"], { files });
    assert.equal(status, 1);
    assert.match(stdout, /^error\[api-removed\]: .*\n +--> old\.yaml:1:13\n/);
    assert.match(stdout, /1 \| apiVersion: policy\/v1beta1\n +\| +\^{14} in PodDisruptionBudget web\n/);
    assert.match(stdout, /\nKubernetes 1\.25: 1 error; 1 of 2 objects will be refused\n$/);
  });

  test("a warning fails only with --deny-warnings", () => {
    assert.equal(kubefit(["check", "-k", "1.21", "old.yaml"], { files }).status, 0);
    assert.equal(kubefit(["check", "-k", "1.21", "--deny-warnings", "old.yaml"], { files }).status, 1);
  });

  test("each format prints what the JavaScript API gives", () => {
    assert.deepEqual(report(["old.yaml"], { files }), check(oldInput));
    for (const output of ["human", "json", "sarif", "junit", "github", "tap"]) {
      const expected = { status: 1, stdout: format(check(oldInput), oldInput, output), stderr: "" };
      assert.deepEqual(kubefit(["check", "old.yaml", "--output", output], { files }), expected);
    }
  });

  test("flags describe the cluster", () => {
    const namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n";
    const status = (...args) => kubefit(["check", ...args], { files: { ...files, "shop.yaml": namespace } }).status;
    const inShop = ["valid.yaml", "--namespace", "shop", "--fresh"];
    assert.equal(status(...inShop), 1);
    assert.equal(status(...inShop, "--installed", "shop.yaml"), 0);
    assert.equal(status(...inShop, "shop.yaml"), 1);
    assert.equal(status(...inShop, "shop.yaml", "--applier", "flux"), 0);
  });

  test("--separately makes each file a bundle of its own", () => {
    const files = { "a.yaml": widgetDefinition, "b.yaml": widget };
    const found = (...flags) => report([".", ...flags], { files }).diagnostics.map(({ rule }) => rule);
    assert.deepEqual([found(), found("--separately")], [["crd-not-established"], ["crd-missing"]]);
    assert.equal(report([".", "--separately"], { files }).summary.objects, 2);
  });

  test("a finding in Helm's output names its template", () => {
    const input = `---\n# Source: a.yaml\n${oldBudget}---\n${oldBudget.replace("web", "b")}---\n# Source: c.yaml\n${widget}`;
    const { diagnostics } = report([], { input: input.replaceAll("\n", "\r\n") });
    assert.deepEqual(
      diagnostics.map(({ source }) => source),
      ["a.yaml", undefined, "c.yaml"],
    );
  });

  test("bash completes subcommands, flags and values", () => {
    const script = kubefit(["completions", "bash"]).stdout;
    const offers = (...words) => {
      const line = `COMP_WORDS=("$0" "$@"); COMP_CWORD=$#; _kubefit "$0" "\${COMP_WORDS[$#]}" "\${COMP_WORDS[$#-1]}"`;
      const commands = `${script}\n${line}; printf %s "\${COMPREPLY[*]}"`;
      return execFileSync("bash", ["-c", commands, "kubefit", ...words], { encoding: "utf8" });
    };
    assert.equal(offers("ch"), "check");
    assert.equal(offers("fix", "a.yaml", "--un"), "--unsafe");
    assert.equal(offers("plan", "--applier", "helm"), "helm3 helm4");
    assert.equal(offers("check", "-k", "1.5"), "1.5");
    assert.equal(offers("explain", "api-rem"), "api-removed");
    assert.equal(offers("check", "a"), "");
    assert.equal(offers("check", "--fresh", "t"), "");
  });

  test("standard input is read for `-` and when no path is given", () => {
    assert.deepEqual(filesWithFindings([], { input: oldBudget }), ["<stdin>"]);
    assert.deepEqual(filesWithFindings(["valid.yaml", "-"], { files, input: oldBudget }), ["<stdin>"]);
  });

  test("a folder is read as kubectl reads it", () => {
    const read = [".hidden/a.yaml", "10.yaml", "9.yml", "B.json", "a/z.yaml", "a-b.yaml", "a.yaml", "x.yaml/y.yaml"];
    const cwd = folderWith(Object.fromEntries([...read, "notes.txt", "loud.YAML"].map((path) => [path, oldBudget])));
    symlinkSync(".", join(cwd, "loop"));
    symlinkSync("notes.txt", join(cwd, "z-link.yaml"));
    assert.deepEqual(filesWithFindings(["."], { cwd }), [...read, "z-link.yaml"]);
    assert.deepEqual(filesWithFindings(["notes.txt", "a/"], { cwd }), ["notes.txt", "a/z.yaml"]);
  });

  test("a file saved on Windows gives the same output", () => {
    const manifest = `# café 😀\n${oldBudget}`;
    const marked = `\ufeff${manifest.replaceAll("\n", "\r\n")}`;
    const expected = kubefit(["check", "a.yaml"], { files: { "a.yaml": manifest } });
    for (const bytes of [
      Buffer.from(marked),
      Buffer.from(marked, "utf16le"),
      Buffer.from(marked, "utf16le").swap16(),
    ]) {
      assert.deepEqual(kubefit(["check", "a.yaml"], { files: { "a.yaml": bytes } }), expected);
      assert.equal(kubefit(["check"], { input: bytes }).stdout, expected.stdout.replace("a.yaml", "<stdin>"));
    }
  });

  test("binary input is an error, and steers no terminal", () => {
    const { status, stdout } = kubefit(["check"], { input: Buffer.from([0x1b, 0x5b, 0x32, 0x4a, 0x00, 0xff, 0x07]) });
    assert.equal(status, 1);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /\p{Control}/u);
  });

  test("colour is off in a pipe unless asked for", () => {
    assert.ok(!kubefit(["check", "old.yaml"], { files }).stdout.includes(ESCAPE));
    assert.ok(kubefit(["check", "old.yaml", "--color", "always"], { files }).stdout.includes(ESCAPE));
  });

  test("a closed pipe changes neither the exit code nor standard error", async () => {
    const child = spawn(kubefit.argv[0], [...kubefit.argv.slice(1), "check"]);
    child.stdout.destroy();
    await once(child.stdout, "close");
    child.stdin.end(oldBudget);
    assert.deepEqual(await Promise.all([text(child.stderr), once(child, "exit")]), ["", [1, null]]);
  });

  for (const [args, message] of [
    [["check", "missing.yaml"], /^error: cannot read `missing\.yaml`: no such file or folder\n$/],
    [["check", "valid.yaml", "--installed", "missing"], /cannot read `missing`/],
    [["check", "notes"], /the folder `notes` holds no \.yaml, \.yml or \.json file/],
    [["check", "-", "-"], /standard input can be read only once/],
    [["check", "-k", "1.99", "valid.yaml"], /unknown Kubernetes release `1\.99`: choose one from 1\.5/],
    [["check", "--applier", "helm"], /invalid value 'helm' for '--applier <NAME>'\n.*helm3/],
    [["check", "--feature-gates", "SidecarContainers"], /write GATE=true or GATE=false/],
    [["check", "--feature-gates", "SidecarContainers=true,Nope=false"], /unknown feature gate `Nope`/],
    [["check", "--apis", "batch/v1,nope/v1"], /unknown built-in group\/version `nope\/v1`/],
    [["check", "--frehs"], /unexpected argument '--frehs'[\s\S]*similar argument exists: '--fresh'/],
    [["check", "--fresh=yes"], /invalid value 'yes' for '--fresh/],
    [["check", "--rules", "api-removed=warn"], /write RULE=off or RULE=note or/],
    [["check", "--skip-kinds", "secrets"], /`secrets` is no kind/],
    [["check", "--skip-paths", "*.[ab"], /the pattern `\*\.\[ab` is not valid/],
    [["check", "--config", "missing.yaml"], /cannot read `missing\.yaml`/],
    [["check", "--config", "a", "--no-config"], /not both/],
    [["completions", "csh"], /possible values: bash, .*fish, .*zsh/],
    [["check", "-k"], /a value is required for '--kubernetes <RELEASE>'/],
    [["versions", "-k", "1.29"], /unexpected argument '-k'/],
    [["valid.yaml"], /unrecognized subcommand 'valid\.yaml'/],
    [["explain", "api-remove"], /did you mean `api-removed`/],
    [[], /Usage: kubefit/],
  ]) {
    test(`cannot run: kubefit ${args.join(" ")}`, () => {
      const { status, stdout, stderr } = kubefit(args, { files: { ...files, "notes/a.txt": "" } });
      assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
      assert.match(stderr, message);
    });
  }

  test("versions names the range and what ends it", () => {
    const { status, stdout } = kubefit(["versions", "old.yaml"], { files });
    assert.equal(status, 0);
    assert.match(stdout, /Stops at 1\.25, with 1 error:\n\nerror\[api-removed\]/);
    assert.match(stdout, /\nApplies on Kubernetes 1\.\d+ to 1\.24\n$/);
    assert.deepEqual(JSON.parse(kubefit(["versions", "old.yaml", "-o", "json"], { files }).stdout), versions(oldInput));
    assert.equal(kubefit(["versions"], { input: "a: [" }).status, 1);
  });

  test("explain describes a rule, or lists them all", () => {
    assert.match(kubefit(["explain", "api-removed"]).stdout, /^api-removed \(error\)\n\n[\s\S]+\n {4}apiVersion: /);
    const names = rules().map(({ name }) => name);
    assert.deepEqual(kubefit(["explain"]).stdout.match(/^\S+/gm), names);
  });

  test("--version is the package's", () => {
    const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    assert.deepEqual(kubefit(["--version"]), { status: 0, stdout: `kubefit ${version}\n`, stderr: "" });
  });
});

test("the manual has every subcommand and flag", () => {
  const manual = ["cli", "configuration"].map((page) => readFileSync(join(root, `docs/${page}.md`), "utf8")).join();
  const subcommands = commands.native(["--help"]).stdout.match(/(?<=^ {2})[a-z][a-z-]+/gm);
  assert.ok(subcommands.includes("check"));
  for (const subcommand of subcommands.filter((name) => name !== "help")) {
    const flags = commands.native([subcommand, "--help"]).stdout.match(/--[a-z-]+/g);
    for (const word of [`kubefit ${subcommand}`, ...flags]) assert.ok(manual.includes(word), word);
  }
});
