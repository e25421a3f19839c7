import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { openWorkbench, type Workbench } from "./workbench";

const example = (name: string) => readFileSync(`../../examples/${name}`, "utf8");
let workbench: Workbench;
const squiggles = () => workbench.page.locator(".squiggly-error").first();
const status = (hasText: string) => workbench.page.locator(".statusbar-item", { hasText });

before(async () => {
  workbench = await openWorkbench({
    "blur.comp": example("blur.comp"),
    "saved.comp": example("blur.comp"),
    "mistakes.slang": example("mistakes.slang"),
    "macros.hlsl": "#define TWICE(x) (x + x)\nstatic const int four = TWICE(2);\n",
  });
});
afterEach(async ({ name }) => {
  await workbench.screenshot(`after ${name}`);
  await workbench.run("View: Close All Editors");
});
after(() => workbench.close());

test("a quick fix clears the squiggle", async () => {
  const { page } = workbench;
  await workbench.open("blur.comp");
  await squiggles().waitFor();
  await workbench.run("Go to Next Problem (Error, Warning, Info)");
  await page.locator(".marker-widget", { hasText: "GL_KHR_shader_subgroup_arithmetic" }).waitFor();
  await page.keyboard.press("Escape");
  await workbench.pressUntil("Control+.", page.locator(".action-widget", { hasText: "GL_KHR_shader_subgroup_arithmetic" }), "visible");
  await workbench.screenshot("quick-fix");
  await page.keyboard.press("Enter");
  await squiggles().waitFor({ state: "detached" });
  await page.keyboard.press("Control+s");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
});

test("saving applies the safe fixes", async () => {
  const { page } = workbench;
  await workbench.open("saved.comp");
  await squiggles().waitFor();
  await page.locator(".view-lines").click();
  await workbench.pressUntil("Control+s", squiggles(), "detached");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
  assert.match(readFileSync(join(workbench.project, "saved.comp"), "utf8"), /#extension GL_KHR_shader_subgroup_arithmetic/);
});

test("the status bar switches targets, and the panel leads to the cause", async () => {
  const { page } = workbench;
  await workbench.open("mistakes.slang");
  await status("any target").click();
  for (const target of ["vulkan1.3", "sm6.6", "metal", "cuda"]) {
    await page.locator(".quick-input-box input").fill(target);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: target }).locator(".monaco-checkbox").click();
  }
  await page.locator(".quick-input-action", { hasText: "OK" }).click();
  await status("vulkan1.3, sm6.6, metal, cuda").waitFor();

  await workbench.run("Stagelight: Show Portability");
  const panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await panel.locator("tr", { hasText: "tint" }).locator(".fails a").first().click();
  await status("fragment · vulkan1.3").waitFor();
  await workbench.run("View: Toggle Primary Side Bar Visibility");
  await page.locator(".view-lines").click();
  await page.keyboard.press("Control+Home");
  await workbench.run("Go to Next Problem (Error, Warning, Info)");
  await page.locator(".marker-widget").waitFor();
  await workbench.screenshot("portability");
  await workbench.run("View: Toggle Primary Side Bar Visibility");
});

test("the preprocessed source opens beside the shader", async () => {
  await workbench.open("macros.hlsl");
  await status("HLSL").waitFor();
  await workbench.run("Stagelight: Show the Preprocessed Source");
  await workbench.page.locator(".view-line", { hasText: /2\s*\+\s*2/ }).waitFor();
});

test("a command creates stagelight.toml", async () => {
  await workbench.run("Stagelight: Create stagelight.toml");
  await workbench.page.locator(".tab", { hasText: "stagelight.toml" }).waitFor();
  assert.match(readFileSync(join(workbench.project, "stagelight.toml"), "utf8"), /^targets = /m);
});

test("a missing server says what to do", async () => {
  workbench.writeMachineSettings({ "stagelight.server.path": join(workbench.project, "nothing") });
  await workbench.page.locator(".notification-toast", { hasText: "stagelight.server.path" }).waitFor();
});
