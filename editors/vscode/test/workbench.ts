// Real VS Code (code-server) with the packaged extension installed, on loopback, in Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { chromium, type Locator } from "playwright-core";
import which from "which";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  // While a worker lags behind with the colours, the rules of indentation are skipped.
  "editor.experimental.asyncTokenization": false,
  "editor.codeActionsOnSave": { "source.fixAll.stagelight": "explicit" },
  "files.autoSave": "off",
  "extensions.autoCheckUpdates": false,
};

export type Workbench = Awaited<ReturnType<typeof openWorkbench>>;

export async function until(holds: () => boolean | Promise<boolean>): Promise<void> {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 200, `never came true: ${holds.toString()}`);
    await setTimeout(200);
  }
}

export async function openWorkbench(files: Record<string, string>, environment: Record<string, string> = {}) {
  const home = mkdtempSync(join(tmpdir(), "stagelight-"));
  const project = join(home, "shaders");
  const write = (path: string, text: string) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  Object.entries(files).forEach(([name, text]) => write(join(project, name), text));
  write(join(home, "data/User/settings.json"), JSON.stringify(SETTINGS));

  const own = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions"), "--config", join(home, "config.yaml")];
  // With no gallery, it asks no marketplace for anything.
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", HOME: home, ...environment };
  execFileSync("code-server", [...own, "--install-extension", `stagelight-${process.platform}-${process.arch}.vsix`], { env });
  const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...own, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  let address: string | undefined;
  for await (const line of createInterface(server.stdout)) {
    if ((address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0])) {
      break;
    }
  }
  server.stdout.resume();

  const browser = await chromium.launch({ executablePath: await which("chromium") });
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
  page.setDefaultTimeout(45_000);
  await page.goto(`${address}/?folder=${encodeURIComponent(project)}`);
  await page.locator(".explorer-item").first().waitFor();

  return {
    page,
    home,
    project,
    read: (name: string) => readFileSync(join(project, name), "utf8"),
    write: (name: string, text: string) => write(join(project, name), text),
    status: (hasText: string) => page.locator(".statusbar-item", { hasText }),
    toast: (hasText: string) => page.locator(".notification-toast", { hasText }),
    writeMachineSettings: (settings: object) => write(join(home, "data/Machine/settings.json"), JSON.stringify(settings)),
    screenshot: (name: string) => page.screenshot({ path: `screenshots/${name}.png` }),
    async open(name: string) {
      await page.locator(".explorer-item", { hasText: name }).dblclick();
      await page.locator(`.monaco-editor[data-uri$="${name}"]`).waitFor();
    },
    async reload() {
      await page.reload();
      await page.locator(".explorer-item").first().waitFor();
    },
    /** At the end of the active editor. */
    async type(text: string) {
      await page.locator(".editor-group-container.active .view-lines").first().click();
      await page.keyboard.press("Control+End");
      await page.keyboard.type(text);
    },
    async save() {
      await page.locator(".tab.active.dirty").waitFor();
      await page.keyboard.press("Control+s");
      await page.locator(".tab.active.dirty").waitFor({ state: "detached" });
    },
    async run(command: string) {
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(`>${command}`);
      await page.locator(".quick-input-list .monaco-list-row", { hasText: command }).first().click();
    },
    /** VS Code drops a request for code actions when its own background work overtakes it, so press as a user would: again. */
    async pressUntil(key: string, locator: Locator, state: "visible" | "detached") {
      for (let tries = 1; ; tries++) {
        await page.keyboard.press(key);
        try {
          return await locator.waitFor({ state, timeout: 4000 });
        } catch (error) {
          if (tries === 10) {
            throw error;
          }
        }
      }
    },
    async close() {
      await browser.close();
      process.kill(-server.pid!);
      await once(server, "exit");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
