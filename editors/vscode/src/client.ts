// The connection to one server process.
import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  MessageType,
  ShowMessageNotification,
  type ShowMessageParams,
  type StaticFeature,
} from "vscode-languageclient/node";
import { sharesOtherFiles } from "./otherFiles";
import { renameIfCurrent } from "./rename";
import { openSettings, settingsForServer } from "./settings";
import { SHADERS } from "./shaders";

const MOST_RESTARTS = 3;

const declaresExtensions: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { stagelightAnalyzed: true, commands: { commands: ["stagelight.showRequirements"] } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export function createClient(command: string, log: vscode.OutputChannel, onGivingUp: () => void): LanguageClient {
  let restarts = 0;
  const closed = () => {
    if (++restarts <= MOST_RESTARTS) {
      return { action: CloseAction.Restart, handled: true };
    }
    onGivingUp();
    return { action: CloseAction.DoNotRestart, handled: true };
  };
  // By default the server would start in the workspace, where a relative entry of PATH finds the workspace's programs.
  const program = { command, args: ["serve"], options: { cwd: homedir() } };
  const client: LanguageClient = new LanguageClient("stagelight", "Stagelight", program, {
    documentSelector: SHADERS,
    outputChannel: log,
    initializationOptions: settingsForServer,
    errorHandler: { error: () => ({ action: ErrorAction.Continue }), closed },
    middleware: {
      workspace: {
        configuration: ({ items }) => items.map(settingsForServer),
        didChangeConfiguration: () =>
          client.sendNotification(DidChangeConfigurationNotification.type, { settings: { stagelight: settingsForServer() } }),
      },
      provideRenameEdits: (document, position, newName, token) => renameIfCurrent(client, document, position, newName, token),
    },
  });
  client.registerFeature(declaresExtensions);
  client.registerFeature(sharesOtherFiles(client));
  client.onNotification(ShowMessageNotification.type, (params) => void showMessage(params));
  return client;
}

/** A message about a setting leads to the settings. */
async function showMessage({ type, message }: ShowMessageParams): Promise<void> {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const show = type === MessageType.Error ? showErrorMessage : type === MessageType.Warning ? showWarningMessage : showInformationMessage;
  if (await show(withoutLinks(message), ...(message.includes("setting") ? ["Open Settings"] : []))) {
    await openSettings("stagelight");
  }
}

/** A notification makes `[text](command:…)` a link, and a message may quote a path from the workspace. */
function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
