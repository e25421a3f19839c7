// Finds the server's program, and never in the workspace.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import which from "which";

const SETTING = "the setting stagelight.server.path";
const VERSION_TIMEOUT_MS = 20_000;

/** Throws an error that is worded for the user. */
export async function findServer(configured: string, bundledFolder: string): Promise<string> {
  const program = configured ? await findConfigured(configured) : await findInstalled(bundledFolder);
  const answer = promisify(execFile)(program, ["--version"], { cwd: homedir(), timeout: VERSION_TIMEOUT_MS });
  const version = await answer.then(({ stdout }) => stdout, () => "");
  if (!version.startsWith("stagelight ")) {
    throw new Error(`${program} does not answer --version as the Stagelight server does. Name another in ${SETTING}.`);
  }
  return program;
}

async function findInstalled(bundledFolder: string): Promise<string> {
  const found = await findIn([...foldersOfPath(), bundledFolder], "stagelight");
  if (!found) {
    throw new Error(`There is no Stagelight server on PATH or inside the extension. Install it, or name it in ${SETTING}.`);
  }
  return found;
}

async function findConfigured(configured: string): Promise<string> {
  const path = /^~[\\/]/.test(configured) ? join(homedir(), configured.slice(2)) : configured;
  const isName = basename(path) === path;
  if (!isName && !isAbsolute(path)) {
    throw new Error(`The path in ${SETTING}, ${configured}, must be absolute or start with ~/.`);
  }
  const found = isName ? await findIn(foldersOfPath(), path) : await which(path, { nothrow: true });
  if (!found) {
    const fault = isName ? "is not on PATH" : existsSync(path) ? "is not a program" : "does not exist";
    throw new Error(`${path} ${fault}. Correct ${SETTING}.`);
  }
  return found;
}

/** A relative entry would lead into the working folder. */
function foldersOfPath(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
}

/** Given a bare name, `which` would try the working folder first on Windows. */
async function findIn(folders: string[], name: string): Promise<string | undefined> {
  const found = await Promise.all(folders.map((folder) => which(join(folder, name), { nothrow: true })));
  return found.find((path) => path !== null);
}
