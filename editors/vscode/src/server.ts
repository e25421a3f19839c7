import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, type StaticFeature } from "vscode-languageclient/node";
import which from "which";
import type { Analyzed, Answers } from "./protocol";

export const LANGUAGES = ["slang", "hlsl", "glsl"];
const SCHEMES = ["file", "untitled"];
export const SHADERS = LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme })));
const MOST_RESTARTS = 3;

const asksForAnalyses: StaticFeature = {
  fillClientCapabilities: (capabilities) => (capabilities.experimental = { stagelightAnalyzed: true }),
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The language server's process, from finding it to stopping it. */
export class Server {
  private client: LanguageClient | undefined;
  private readonly log = vscode.window.createOutputChannel("Stagelight");
  private readonly analyses = new vscode.EventEmitter<Analyzed>();
  readonly onAnalyzed = this.analyses.event;

  constructor(private readonly bundledFolder: string) {}

  async restart(): Promise<void> {
    await this.stop();
    const configured = vscode.workspace.getConfiguration("stagelight").get("server.path", "");
    const command = configured ? await find(configured) : ((await find("stagelight")) ?? (await find("stagelight", this.bundledFolder)));
    if (!command) {
      const where = configured ? "at the path in the setting stagelight.server.path" : "on PATH or inside the extension";
      void this.offerRemedies(`There is no Stagelight server ${where}. Install it, or correct that setting.`);
      return;
    }
    this.client = this.createClient(command);
    try {
      await this.client.start();
    } catch (error) {
      this.log.appendLine(String(error));
      void this.offerRemedies("The Stagelight server did not start. The log says why; the setting stagelight.server.path can name another.");
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.appendLine(String(error)));
  }

  /** Undefined where the server is down, the document is no open shader, or an edit overtook the request. */
  async ask<Name extends keyof Answers>(name: Name, uri: vscode.Uri, at?: vscode.Position): Promise<Answers[Name] | undefined> {
    const parameters = { textDocument: { uri: uri.toString() }, position: at && { line: at.line, character: at.character } };
    const answer = this.client?.sendRequest<Answers[Name] | null>(`stagelight/${name}`, parameters);
    return (await answer?.catch(() => null)) ?? undefined;
  }

  async choose(choice: { targets: string[] } | { variant: string }): Promise<void> {
    await this.client?.sendRequest("targets" in choice ? "stagelight/setTargets" : "stagelight/setVariant", choice);
  }

  private createClient(command: string): LanguageClient {
    let restarts = 0;
    const closed = () => {
      if (++restarts <= MOST_RESTARTS) {
        return { action: CloseAction.Restart, handled: true };
      }
      void this.offerRemedies("The Stagelight server keeps crashing. Restart it, and please report what the log says.");
      return { action: CloseAction.DoNotRestart, handled: true };
    };
    const client = new LanguageClient("stagelight", "Stagelight", { command, args: ["serve"] }, {
      documentSelector: SHADERS,
      outputChannel: this.log,
      synchronize: { configurationSection: "stagelight" },
      errorHandler: { error: () => ({ action: ErrorAction.Continue }), closed },
    });
    client.registerFeature(asksForAnalyses);
    client.onNotification("stagelight/analyzed", (analyzed: Analyzed) => this.analyses.fire(analyzed));
    return client;
  }

  private async offerRemedies(message: string): Promise<void> {
    const remedies: Record<string, () => unknown> = {
      "Open Setting": () => vscode.commands.executeCommand("workbench.action.openSettings", "stagelight.server.path"),
      "Show Log": () => this.log.show(),
      Restart: () => this.restart(),
    };
    const chosen = await vscode.window.showErrorMessage(message, ...Object.keys(remedies));
    await remedies[chosen ?? ""]?.();
  }
}

function find(program: string, folder?: string): Promise<string | null> {
  return which(program, { nothrow: true, path: folder });
}
