/** A thin client of the language server, with the release that the open file is checked against in the status bar. */

import * as vscode from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { STATUS, type Status } from "./status.js";

const OPEN_CONFIG = "kubefit.openConfig";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = { module: context.asAbsolutePath("dist/lsp.cjs"), transport: TransportKind.stdio };
  const documentSelector = ["yaml", "json", "helm"].flatMap((language) => [
    { language, scheme: "file" },
    { language, scheme: "untitled" },
  ]);
  client = new LanguageClient("kubefit", server, {
    documentSelector,
    initializationOptions: () => ({ trusted: vscode.workspace.isTrusted }),
  });

  const statuses = new Map<string, Status>();
  const current = () => statuses.get(String(vscode.window.activeTextEditor?.document.uri));
  const item = vscode.window.createStatusBarItem("kubefit.release", vscode.StatusBarAlignment.Right);
  item.name = "kubefit";
  item.command = OPEN_CONFIG;

  context.subscriptions.push(
    item,
    client.onNotification(STATUS, (status: Status) => {
      statuses.set(status.uri, status);
      show(item, current());
    }),
    vscode.window.onDidChangeActiveTextEditor(() => show(item, current())),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => statuses.delete(String(uri))),
    vscode.workspace.onDidGrantWorkspaceTrust(() => client?.restart()),
    vscode.commands.registerCommand(OPEN_CONFIG, () => openConfig(current())),
  );
  await client.start();
}

export function deactivate(): Promise<void> | undefined {
  return client?.stop();
}

function show(item: vscode.StatusBarItem, status?: Status): void {
  item.text = `Kubernetes ${status?.kubernetes}`;
  item.tooltip = `kubefit checks against this release. Choose another in ${status?.config ?? ".kubefit.yaml"}`;
  if (status?.kubernetes) item.show();
  else item.hide();
}

/** Where there is none, it starts one in the workspace's root, which is the user's to save. */
async function openConfig(status?: Status): Promise<void> {
  const { window, workspace, Uri } = vscode;
  const folder = (status && workspace.getWorkspaceFolder(Uri.parse(status.uri))) ?? workspace.workspaceFolders?.[0];
  const uri = status?.config ? Uri.file(status.config) : folder && Uri.joinPath(folder.uri, ".kubefit.yaml");
  if (!uri) return void window.showInformationMessage("Open a folder first, to keep .kubefit.yaml in.");

  const exists = await workspace.fs.stat(uri).then(Boolean, () => false);
  const editor = await window.showTextDocument(exists ? uri : uri.with({ scheme: "untitled" }));
  if (!exists && status?.kubernetes && editor.document.getText() === "") {
    await editor.insertSnippet(new vscode.SnippetString(`kubernetes: "\${1:${status.kubernetes}}"\n`));
  }
}
