// A workspace names programs of its own in every way that VS Code lets through. Each only notes that it ran.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { openWorkbench, until, type Workbench } from "./workbench";

let workbench: Workbench;
const inProject = (name: string) => join(workbench.project, name);
const runs = () => (existsSync(inProject("runs")) ? readFileSync(inProject("runs"), "utf8").split("\n").slice(0, -1) : []);

function program(path: string, note: string): string {
  writeFileSync(path, `#!/bin/sh\necho "${note}" >> "${inProject("runs")}"\n`, { mode: 0o755 });
  return path;
}

let usersPrograms: Record<string, string>;

before(async () => {
  const files = { "a.frag": "#version 450\nvoid main() {}\n", ".clang-format": "", ".vscode/settings.json": "{}", "bin/.keep": "" };
  workbench = await openWorkbench(files, { PATH: `.:bin:${process.env.PATH}` });
  const own = program(inProject("own"), "the workspace's");
  for (const name of ["stagelight", "bin/stagelight", "glslang", "clang-format"]) {
    program(inProject(name), "the workspace's");
  }
  usersPrograms = {
    glslang: program(join(workbench.home, "glslang"), "the user's glslang"),
    clangFormat: program(join(workbench.home, "clang-format"), "the user's clang-format"),
  };
  writeFileSync(inProject(".vscode/settings.json"), JSON.stringify({
    stagelight: { server: { path: own }, compileOnSave: true },
    "stagelight.server": { path: own },
    "stagelight.compileOnSave": true,
    "stagelight.programs.glslang": own,
    "stagelight.programs.clangFormat": own,
  }));
  workbench.writeMachineSettings({ "stagelight.programs": usersPrograms });
  await workbench.reload();
  await workbench.open("a.frag");
});
after(() => workbench.close());

async function editAndSave() {
  await workbench.type("\n");
  await workbench.save();
}

test("a workspace names no program, and turns no compiler on", async () => {
  await workbench.status("any target").waitFor();
  await editAndSave();
  const format = async () => {
    await workbench.run("Format Document");
    await until(() => runs().length > 0);
  };
  // A window that is still loading may drop the command.
  await format().catch(format);
  assert.deepEqual(runs(), ["the user's clang-format"]);
});

test("the user turns the compiler on", async () => {
  workbench.writeMachineSettings({ "stagelight.programs": usersPrograms, "stagelight.compileOnSave": true });
  await until(async () => {
    await editAndSave();
    return runs().length > 1;
  });
  assert.deepEqual(new Set(runs()), new Set(["the user's clang-format", "the user's glslang"]));
});

test("a relative path of the server does not lead into the workspace", async () => {
  workbench.writeMachineSettings({ "stagelight.server.path": "bin/stagelight" });
  await workbench.toast("must be absolute").waitFor();
  assert.ok(!runs().includes("the workspace's"));
});
