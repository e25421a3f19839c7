import * as vscode from "vscode";
import { type LanguageClient, LSPErrorCodes, ResponseError, State } from "vscode-languageclient/node";
import { createClient } from "./client";
import { findServer } from "./program";
import type { Analyzed, Answers } from "./protocol";
import { openSettings, serverPath } from "./settings";

/** How often a request is sent when edits keep overtaking it. */
const MOST_TRIES = 5;

/** The language server's process, from finding it to stopping it. */
export class Server {
  /** Why it is not running, where that is for the user to mend. */
  failure: string | undefined;
  private client: LanguageClient | undefined;
  private restarting = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("Stagelight");
  private readonly analyses = new vscode.EventEmitter<Analyzed>();
  private readonly starts = new vscode.EventEmitter<void>();
  private readonly failures = new vscode.EventEmitter<void>();
  readonly onAnalyzed = this.analyses.event;
  /** Also fires for the new process after a crash. */
  readonly onStarted = this.starts.event;
  readonly onFailed = this.failures.event;

  constructor(private readonly bundledFolder: string) {}

  /** One at a time, since typing a path into the settings asks for several. */
  restart(): Promise<void> {
    return (this.restarting = this.restarting.then(() => this.stop()).then(() => this.start()));
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.appendLine(String(error)));
  }

  /** Undefined where the server is down or the document is no open shader. */
  async ask<Name extends keyof Answers>(name: Name, uri: vscode.Uri, at?: vscode.Position): Promise<Answers[Name] | undefined> {
    const parameters = { textDocument: { uri: uri.toString() }, position: at && { line: at.line, character: at.character } };
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      try {
        return (await this.client?.sendRequest<Answers[Name] | null>(`stagelight/${name}`, parameters)) ?? undefined;
      } catch (error) {
        if (!(error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified)) {
          break;
        }
      }
    }
    return undefined;
  }

  async tell(name: "setTargets" | "setVariant", parameters: object): Promise<void> {
    await this.client?.sendRequest(`stagelight/${name}`, parameters).catch((error: unknown) => this.log.appendLine(String(error)));
  }

  async offerRemedies(): Promise<void> {
    const remedies = new Map<string, () => unknown>([
      ["Open Setting", () => openSettings("stagelight.server.path")],
      serverPath() ? ["Use the Default Server", clearServerPath] : ["Show Log", () => this.log.show()],
      ["Restart", () => this.restart()],
    ]);
    const chosen = this.failure && (await vscode.window.showErrorMessage(this.failure, ...remedies.keys()));
    await remedies.get(chosen ?? "")?.();
  }

  private async start(): Promise<void> {
    this.failure = undefined;
    let command: string;
    try {
      command = await findServer(serverPath(), this.bundledFolder);
    } catch (error) {
      return this.fail((error as Error).message);
    }
    const onGivingUp = () => this.fail("The Stagelight server keeps crashing. Restart it, and please report what the log says.");
    const client = (this.client = createClient(command, this.log, onGivingUp));
    client.onNotification("stagelight/analyzed", (analyzed: Analyzed) => this.analyses.fire(analyzed));
    client.onDidChangeState(({ newState }) => newState === State.Running && this.starts.fire());
    try {
      await client.start();
    } catch (error) {
      this.fail(`The Stagelight server ${command} did not start: ${String(error)}`);
    }
  }

  private fail(message: string): void {
    this.failure = message;
    this.log.appendLine(message);
    this.failures.fire();
    void this.offerRemedies();
  }
}

function clearServerPath(): Thenable<void> {
  return vscode.workspace.getConfiguration("stagelight").update("server.path", undefined, vscode.ConfigurationTarget.Global);
}
