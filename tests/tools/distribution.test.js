// The Action's script and the hook on a machine without kubefit. A local server plays the release, with an installer
// that only links the native command: dist's own is made when a release is built.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { deployment, git, repositoryWith } from "../repositories/support.js";
import { commands, folderWith, oldBudget, root } from "../support.js";

const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const installer = `mkdir -p "$KUBEFIT_CLI_UNMANAGED_INSTALL" && ln -s "$NATIVE" "$KUBEFIT_CLI_UNMANAGED_INSTALL/kubefit"`;

let downloads = 0;
const server = createServer((request, response) => {
  const isThere = request.url === `/team/kubefit/releases/download/v${version}/kubefit-cli-installer.sh`;
  downloads += isThere;
  response.writeHead(isThere ? 200 : 404).end(installer);
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const address = `http://127.0.0.1:${server.address().port}`;

function run(script, words, cwd, variables = {}) {
  const env = { PATH: ["/usr/bin", "/bin"].join(delimiter), NATIVE: commands.native.argv[0], ...variables };
  return new Promise((resolve) => {
    execFile(script, words, { cwd, env }, (error, stdout, stderr) => {
      resolve({ status: error?.code ?? 0, stdout, stderr });
    });
  });
}

function action(cwd, inputs) {
  const temporary = folderWith();
  return run(join(root, "distribution/github-action"), [], cwd, {
    GITHUB_SERVER_URL: address,
    ACTION_REPOSITORY: "team/kubefit",
    RUNNER_TEMP: temporary,
    GITHUB_PATH: join(temporary, "path"),
    PATHS: ".",
    KUBERNETES: "1.30",
    SINCE: "",
    ARGUMENTS: "",
    ...inputs,
  });
}

test("the Action fetches a pull request's base, and annotates what is refused as an update", async () => {
  const origin = repositoryWith({ "my app/web.yaml": deployment });
  const base = git(origin, "rev-parse", "HEAD").trim();
  writeFileSync(join(origin, "my app/web.yaml"), deployment.replaceAll("app: web", "app: shop"));
  git(origin, "commit", "-qam", "Rename");
  const cwd = folderWith();
  git(cwd, "clone", "-q", "--depth=1", `file://${origin}`, ".");

  assert.equal((await action(cwd, { PATHS: "my app\n" })).status, 0);
  const { status, stdout } = await action(cwd, { SINCE: base });
  assert.equal(status, 1);
  assert.match(stdout, /^::error title=field-immutable,file=my app\/web\.yaml,line=7,/m);
});

test("the Action passes on its flags, and takes no input for code", async () => {
  const cwd = repositoryWith({ "old.yaml": oldBudget });
  assert.equal((await action(cwd, { KUBERNETES: "1.21" })).status, 0);
  assert.equal((await action(cwd, { KUBERNETES: "1.21", ARGUMENTS: "--deny-warnings\n" })).status, 1);
  assert.match((await action(cwd, { PATHS: "$(echo old.yaml)" })).stderr, /\$\(echo old\.yaml\)/);
});

test("a release that does not exist is named as the cause", async () => {
  const { status, stderr } = await action(folderWith(), { ACTION_REPOSITORY: "team/other" });
  assert.equal(status, 2);
  assert.match(stderr, /could not be downloaded/);
});

test("the hook downloads the command once", async () => {
  const clone = folderWith();
  for (const path of ["distribution", "Cargo.toml"]) cpSync(join(root, path), join(clone, path), { recursive: true });
  git(clone, "init", "-q");
  git(clone, "remote", "add", "origin", `${address}/team/kubefit.git`);
  const cwd = folderWith({ "old.yaml": oldBudget });

  const before = downloads;
  for (const _ of ["first", "second"]) {
    const { stdout } = await run(join(clone, "distribution/pre-commit-hook"), ["check", "old.yaml"], cwd);
    assert.match(stdout, /api-removed/);
  }
  assert.equal(downloads, before + 1);
});
