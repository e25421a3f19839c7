import * as vscode from "vscode";
import { type LanguageClient, RenameRequest, TextDocumentEdit } from "vscode-languageclient/node";
import { isSameUri } from "./positions";

/** The client's own rename drops the versions of the edits, and would apply them to text that has changed since. */
export async function renameIfCurrent(
  client: LanguageClient,
  document: vscode.TextDocument,
  position: vscode.Position,
  newName: string,
  token: vscode.CancellationToken,
): Promise<vscode.WorkspaceEdit | undefined> {
  const params = { ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position), newName };
  const edit = await client.sendRequest(RenameRequest.type, params, token);
  for (const { textDocument } of edit?.documentChanges?.filter((change) => TextDocumentEdit.is(change)) ?? []) {
    const open = vscode.workspace.textDocuments.find((other) => isSameUri(textDocument.uri, other.uri));
    // With no version, the server read the file from the disk.
    if (open && (textDocument.version === null ? open.isDirty : textDocument.version !== open.version)) {
      throw new Error(`${vscode.workspace.asRelativePath(open.uri)} changed during the rename. Try again.`);
    }
  }
  return client.protocol2CodeConverter.asWorkspaceEdit(edit, token);
}
