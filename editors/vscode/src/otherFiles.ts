// A shader can include any file, such as a `.h` that is open as C++. The server gets the unsaved text of each, and of
// stagelight.toml. They stay outside the client's document selector, so none of our features is offered in them.
import * as vscode from "vscode";
import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  type LanguageClient,
  type StaticFeature,
} from "vscode-languageclient/node";
import { isShader } from "./shaders";

/** The server includes no larger file. */
const MOST_CHARACTERS = 16 << 20;

export function sharesOtherFiles(client: LanguageClient): StaticFeature {
  const shared = new Set<vscode.TextDocument>();
  const convert = client.code2ProtocolConverter;
  let listeners: vscode.Disposable[] = [];
  // The client logs a failure to send.
  const send = (sending: Promise<void>) => void sending.catch(() => undefined);

  const open = (document: vscode.TextDocument) => {
    const length = document.offsetAt(new vscode.Position(document.lineCount, 0));
    if (document.uri.scheme === "file" && !isShader(document) && length <= MOST_CHARACTERS) {
      shared.add(document);
      send(client.sendNotification(DidOpenTextDocumentNotification.type, convert.asOpenTextDocumentParams(document)));
    }
  };
  const change = (event: vscode.TextDocumentChangeEvent) => {
    if (shared.has(event.document) && event.contentChanges.length > 0) {
      const params = convert.asChangeTextDocumentParams(event, event.document.uri, event.document.version);
      send(client.sendNotification(DidChangeTextDocumentNotification.type, params));
    }
  };
  const save = (document: vscode.TextDocument) => {
    if (shared.has(document)) {
      send(client.sendNotification(DidSaveTextDocumentNotification.type, convert.asSaveTextDocumentParams(document)));
    }
  };
  const close = (document: vscode.TextDocument) => {
    if (shared.delete(document)) {
      send(client.sendNotification(DidCloseTextDocumentNotification.type, convert.asCloseTextDocumentParams(document)));
    }
  };

  return {
    fillClientCapabilities: () => undefined,
    getState: () => ({ kind: "static" }),
    initialize() {
      vscode.workspace.textDocuments.forEach(open);
      listeners = [
        vscode.workspace.onDidOpenTextDocument(open),
        vscode.workspace.onDidChangeTextDocument(change),
        vscode.workspace.onDidSaveTextDocument(save),
        vscode.workspace.onDidCloseTextDocument(close),
      ];
    },
    clear() {
      vscode.Disposable.from(...listeners).dispose();
      shared.clear();
    },
  };
}
