import * as vscode from "vscode";
import { isSameUri } from "./positions";
import type { Server } from "./server";
import { activeShader } from "./shaders";

const SCHEME = "stagelight-preprocessed";

/** A read-only view of a shader as the compiler's parser sees it, which follows the edits. */
export function offerPreprocessed(server: Server): vscode.Disposable[] {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const sourceOf = (view: vscode.Uri) => vscode.Uri.parse(view.query);
  const provideTextDocumentContent = async (view: vscode.Uri) => (await server.ask("preprocessed", sourceOf(view)))?.text;

  const show = async () => {
    const source = activeShader()?.document;
    if (source) {
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `${source.uri.path} (preprocessed)`, query: source.uri.toString() });
      const view = await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), source.languageId);
      await vscode.window.showTextDocument(view, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    }
  };

  return [
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { onDidChange: changes.event, provideTextDocumentContent }),
    vscode.commands.registerCommand("stagelight.showPreprocessed", show),
    server.onAnalyzed(({ uri }) => {
      const views = vscode.workspace.textDocuments.filter((it) => it.uri.scheme === SCHEME && isSameUri(uri, sourceOf(it.uri)));
      views.forEach((view) => changes.fire(view.uri));
    }),
  ];
}
