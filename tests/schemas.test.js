// `--schemas`, and `kubefit schemas` against a server of the test's own.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { check } from "kubefit";
import { folderWith, forEachCommand, valid, widget } from "./support.js";

const NAME = "example.com/widget_v1.json";
const schema = JSON.stringify({ type: "object", properties: { size: { type: "integer" } } });
const faulty = widget.replace("size: 1", "size: big");

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.includes(".json"))
    .sort();

/** Answers with `reply`, and lists the paths that were asked for. */
async function serve(context, reply) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    reply(response, request.url);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => server.close().closeAllConnections());
  const from = `http://127.0.0.1:${server.address().port}/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`;
  return { asked, from };
}

test("the API takes schemas", () => {
  const { diagnostics } = check(faulty, { schemas: [{ name: NAME, text: schema }] });
  assert.deepEqual(
    diagnostics.map(({ rule }) => rule),
    ["value-wrong-type"],
  );
});

forEachCommand((kubefit) => {
  /** It does not block, so that the server can answer. */
  const download = (cwd, from, ...flags) =>
    new Promise((resolve) => {
      const [program, ...leading] = kubefit.argv;
      const words = [...leading, "schemas", ".", "--out", "schemas", "--from", from, ...flags];
      execFile(program, words, { cwd, env: { ...process.env, no_proxy: "*" } }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  const rules = (args, cwd) =>
    JSON.parse(kubefit(["check", "-o", "json", ...args], { cwd }).stdout).diagnostics.map(({ rule }) => rule);

  test("downloads what is needed once, for check to use", async (context) => {
    const { asked, from } = await serve(context, (response) => response.end(schema));
    const cwd = folderWith({ "a.yaml": `${faulty}---\n${valid}`, ".kubefit.yaml": "schemas: [schemas]\n" });
    assert.equal((await download(cwd, from)).status, 0);
    assert.match((await download(cwd, from)).stdout, /0 downloaded, 1 there already/);
    assert.deepEqual([asked, filesIn(join(cwd, "schemas"))], [[`/${NAME}`], [NAME]]);
    assert.deepEqual(rules(["."], cwd), ["value-wrong-type"]);
    assert.deepEqual(rules(["a.yaml", "--no-config"], cwd), ["crd-missing"]);
    assert.deepEqual(rules([".", "--no-config", "--schemas", "schemas"], cwd), ["value-wrong-type"]);
  });

  test("a bad answer is explained, and spoils no file", async (context) => {
    const cut = (response) =>
      response.writeHead(200, { "content-length": 999 }).write(schema, () => response.destroy());
    for (const [reply, status, message] of [
      [(response) => response.writeHead(404).end(schema), 1, /not found \(404\)/],
      [(response) => response.writeHead(429).end(schema), 2, /429, too many requests/],
      [(response) => response.writeHead(503).end(), 2, /HTTP 503/],
      [() => {}, 2, /timed out after 1 s/],
      [cut, 2, /cut short/],
      [(response) => response.end(schema.slice(0, 30)), 2, /not valid JSON/],
      [(response) => response.end("<html>Sign in</html>"), 2, /no JSON Schema/],
    ]) {
      const { from } = await serve(context, reply);
      const old = '{"type": "object"}';
      const cwd = folderWith({ "a.yaml": widget, [`schemas/${NAME}`]: old });
      const patience = /timed/.test(message.source) ? "1" : "60";
      const run = await download(cwd, from.replace("//", "//me:hunter2@"), "--refresh", "--timeout", patience);
      assert.match(run.stderr, message);
      assert.doesNotMatch(run.stderr, /hunter2/);
      assert.deepEqual([run.status, filesIn(join(cwd, "schemas"))], [status, [NAME]]);
      assert.equal(readFileSync(join(cwd, "schemas", NAME), "utf8"), old);
    }
  });

  test("nothing is written outside the folder", async (context) => {
    const { asked, from } = await serve(context, (response) => response.end(schema));
    const odd = [widget.replace("example.com", ".."), widget.replace("Widget", "../../Widget")];
    const cwd = folderWith({ "a.yaml": odd.join("---\n") });
    assert.match((await download(cwd, from)).stdout, /No schema is needed/);

    const [linked, outside] = [folderWith({ "a.yaml": widget, "schemas/.keep": "" }), folderWith()];
    symlinkSync(outside, join(linked, "schemas/example.com"));
    assert.match((await download(linked, from)).stderr, /leads out of `schemas`/);
    assert.deepEqual([asked, filesIn(cwd), filesIn(outside)], [[], [], []]);
  });

  test("a config file names no schemas outside its repository", () => {
    const outside = folderWith({ [NAME]: schema });
    const cwd = folderWith({ ".git/HEAD": "", "a.yaml": faulty, ".kubefit.yaml": `schemas: ${outside}\n` });
    assert.match(kubefit(["check", "a.yaml"], { cwd }).stderr, /\.kubefit\.yaml:1:10: .* leads out of the repository/);
    assert.deepEqual(rules(["a.yaml", "--schemas", outside], cwd), ["value-wrong-type"]);
  });

  test("only the schemas in use are read", () => {
    // Reading a folder as a file would stop the run.
    const unreadable = "schemas/example.com/sprocket_v1.json/.keep";
    const cwd = folderWith({
      "a.yaml": widget,
      "b.yaml": widget.replace("Widget", "Sprocket"),
      [`schemas/${NAME}`]: schema,
      [unreadable]: "",
    });
    const status = (file) => kubefit(["check", file, "--schemas", "schemas"], { cwd }).status;
    assert.deepEqual([status("a.yaml"), status("b.yaml")], [0, 2]);
  });

  test("a missing kind is told once, with the objects of all bundles", () => {
    const files = {
      ".git/HEAD": "",
      "a/a.yaml": `${widget}---\n${widget.replace("first", "second")}`,
      "b/b.yaml": widget,
    };
    const { diagnostics } = JSON.parse(kubefit(["check", ".", "-o", "json"], { files }).stdout);
    assert.match(diagnostics.map(({ message }) => message).join("\n"), /^.*: 3 objects of this kind.*$/);
  });

  test("unchecked objects and rejected kinds can fail a run", () => {
    const cwd = folderWith({ "a.yaml": `${widget}---\n${valid}`, [`schemas/${NAME}`]: schema });
    const status = (...flags) => kubefit(["check", "a.yaml", ...flags], { cwd }).status;
    assert.deepEqual(
      [status(), status("--deny-unchecked"), status("--deny-unchecked", "--schemas", "schemas")],
      [0, 1, 0],
    );
    assert.deepEqual(rules(["a.yaml", "--reject-kinds", "v1/ConfigMap,v2/Widget"], cwd), [
      "crd-missing",
      "kind-rejected",
    ]);
  });
});
