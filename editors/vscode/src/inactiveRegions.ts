import * as vscode from "vscode";
import { toRange } from "./positions";
import type { Server } from "./server";

/** Greys the text that `#if` leaves out. */
export function greyInactiveRegions(server: Server): vscode.Disposable[] {
  const grey = vscode.window.createTextEditorDecorationType({ opacity: "0.45" });
  const regions = new Map<string, vscode.Range[]>();
  const paint = () => {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(grey, regions.get(editor.document.uri.toString()) ?? []);
    }
  };
  return [
    grey,
    server.onAnalyzed(({ uri, inactiveRegions }) => {
      regions.set(vscode.Uri.parse(uri).toString(), inactiveRegions.map(toRange));
      paint();
    }),
    vscode.window.onDidChangeVisibleTextEditors(paint),
    vscode.workspace.onDidCloseTextDocument((document) => regions.delete(document.uri.toString())),
  ];
}
