import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** The server and VS Code may percent-encode one URI differently. */
export function isSameUri(fromServer: string, uri: vscode.Uri | undefined): boolean {
  return vscode.Uri.parse(fromServer).toString() === uri?.toString();
}
