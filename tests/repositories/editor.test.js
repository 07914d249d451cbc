// The language server in a trusted workspace, where it renders.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startServer } from "../editors/language-client.js";
import { forEachCommand } from "../support.js";
import { ask, repositoryWith } from "./support.js";

const budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata:\n  name: web\nspec:\n";
const template = `apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  ports:
  - port: {{ .Values.port }}
    protocol: tcp
`;
const files = {
  ".kubefit.yaml": "kubernetes: 1.34\n",
  "base/kustomization.yaml": "resources: [budget.yaml]\n",
  "base/budget.yaml": `${budget}  selector:\n    matchLabels: {app: web}\n`,
  "prod/kustomization.yaml": "resources: [../base]\npatches: [{path: more.yaml}]\n",
  "prod/more.yaml": `${budget}  minAvailable: 1\n`,
  "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
  "chart/values.yaml": "port: 80\n",
  "chart/templates/service.yaml": template,
};

async function fix(editor, name, { range }) {
  const [action] = await editor.ask("codeAction", name, { range, context: { diagnostics: [] } });
  const { changes } = await editor.execute(action.command);
  const names = Object.keys(files).filter((name) => changes[editor.uriOf(name)]);
  return Object.fromEntries(names.map((name) => [name, changes[editor.uriOf(name)][0].newText]));
}

forEachCommand((kubefit) => {
  test("an editor gets the findings of `check .`, and fixes that are proved by rendering", async (context) => {
    const folder = repositoryWith(files);
    const editor = await startServer(context, kubefit, folder, { trusted: true });
    const [inTemplate] = await editor.diagnostics("chart/templates/service.yaml", "value-unsupported");
    const [inBase] = await editor.diagnostics("base/budget.yaml", "api-removed");
    const shown = [...editor.latest].flatMap(([uri, all]) =>
      all.map((it) => `${uri}:${it.range.start.line + 1} ${it.code}`),
    );
    const checked = ask(kubefit, folder, "check", ".").diagnostics;
    const expected = checked.map((it) => `${editor.uriOf(it.file)}:${it.range.start.line} ${it.rule}`);
    assert.deepEqual(shown.sort(), expected.sort());

    editor.open("base/budget.yaml", files["base/budget.yaml"]);
    assert.deepEqual(await fix(editor, "base/budget.yaml", inBase), {
      "base/budget.yaml": "apiVersion: policy/v1\n",
      "prod/more.yaml": "apiVersion: policy/v1\n",
    });

    const name = "chart/templates/service.yaml";
    editor.open(name, template);
    assert.deepEqual(await fix(editor, name, inTemplate), { [name]: "    protocol: TCP\n" });
    editor.change(name, template.replace("tcp", "TCP"));
    await editor.diagnostics(name, "");
    // The template stays unsaved, and counts all the same.
    writeFileSync(join(folder, "chart/values.yaml"), "port: 0x10000\n");
    editor.saved("chart/values.yaml");
    await editor.diagnostics("chart/values.yaml", "value-out-of-range");
    await editor.diagnostics(name, "");
  });
});
