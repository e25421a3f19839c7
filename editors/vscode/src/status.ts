// The status bar item, and the pickers behind it.
import * as vscode from "vscode";
import type { Status } from "./protocol";
import { type Server, SHADERS } from "./server";

export function activeShader(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && vscode.languages.match(SHADERS, editor.document) ? editor : undefined;
}

export function showStatus(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("stagelight.status", vscode.StatusBarAlignment.Right, 100);
  item.name = "Stagelight";
  item.tooltip = "Stagelight: the stage under the cursor, the targets and the variant. Click to switch.";
  item.command = "stagelight.choose";
  let latest = 0;
  const refresh = async () => {
    const asked = ++latest;
    const status = await currentStatus(server);
    if (asked !== latest) {
      return;
    }
    if (status) {
      const parts = [status.stage, status.targets.join(", ") || "any target", status.variant].filter(Boolean);
      // `$(name)` in a variant's name would draw an icon.
      item.text = `$(lightbulb) ${parts.join(" · ").replaceAll("$(", "\\$(")}`;
      item.show();
    } else if (!activeShader()) {
      item.hide();
    }
  };
  const withStatus = (choose: (server: Server, status: Status) => Promise<void>) => async () => {
    const status = await currentStatus(server);
    await (status && choose(server, status));
  };
  return [
    item,
    server.onAnalyzed(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.onDidChangeTextEditorSelection(refresh),
    vscode.commands.registerCommand("stagelight.choose", withStatus(chooseEither)),
    vscode.commands.registerCommand("stagelight.chooseTargets", withStatus(chooseTargets)),
    vscode.commands.registerCommand("stagelight.chooseVariant", withStatus(chooseVariant)),
  ];
}

async function currentStatus(server: Server): Promise<Status | undefined> {
  const editor = activeShader();
  return editor && server.ask("status", editor.document.uri, editor.selection.active);
}

async function chooseEither(server: Server, status: Status): Promise<void> {
  const choices = [
    { label: "Targets", description: status.targets.join(", "), choose: chooseTargets },
    { label: "Variant", description: status.variant ?? "", choose: chooseVariant },
  ];
  const chosen = status.availableVariants.length > 0 ? await vscode.window.showQuickPick(choices) : choices[0];
  await chosen?.choose(server, status);
}

async function chooseTargets(server: Server, status: Status): Promise<void> {
  const items = status.availableTargets.map((label) => ({ label, picked: status.targets.includes(label) }));
  const placeHolder = "The targets to check; none goes back to the configured ones";
  const chosen = await vscode.window.showQuickPick(items, { canPickMany: true, placeHolder });
  await (chosen && server.choose({ targets: chosen.map((item) => item.label) }));
}

async function chooseVariant(server: Server, status: Status): Promise<void> {
  if (status.availableVariants.length === 0) {
    void vscode.window.showInformationMessage("This shader has no variants. Name them in stagelight.toml, under [variants].");
    return;
  }
  const variant = await vscode.window.showQuickPick(status.availableVariants, { placeHolder: "The variant to show" });
  await (variant && server.choose({ variant }));
}
