import assert from "node:assert/strict";
import { test } from "node:test";
import { portabilityPage } from "../src/portabilityPage";

test("shader text stays text in the panel", () => {
  const markup = `"><img src=x onerror='1'>`;
  const start = { line: 0, character: 0 };
  const location = { uri: `file:///${markup}`, range: { start, end: start } };
  const page = portabilityPage(markup, [{
    name: markup,
    stage: "vertex",
    location,
    targets: [{ target: "metal", obstacle: { message: markup, location } }],
    shaderModel: null,
    spirvCapabilities: [{ name: markup, location }],
    spirvExtensions: [],
    vulkanFeatures: [],
    vulkanExtensions: [],
  }]);
  assert.doesNotMatch(page, /<img|onerror='/);
  assert.match(page, /&#60;img/);
});

test("targets that fail for one reason are listed together", () => {
  const start = { line: 0, character: 0 };
  const location = { uri: "file:///a.slang", range: { start, end: start } };
  const fails = (target: string, message: string) => ({ target, obstacle: { message: `${message} on ${target}`, location } });
  const targets = [fails("sm6.0", "too new"), { target: "cpu", obstacle: null }, fails("sm6.1", "too new"), fails("metal", "absent")];
  const needs = { shaderModel: null, spirvCapabilities: [], spirvExtensions: [], vulkanFeatures: [], vulkanExtensions: [] };
  const page = portabilityPage("a.slang", [{ name: "shade", stage: "vertex", location, targets, ...needs }]);
  const items = [...page.matchAll(/<li.*?<\/li>/g)].map(([item]) => item.replace(/(<[^>]*>)+ ?/g, " ").trim());
  assert.deepEqual(items, ["✓ Works on cpu", "✗ Fails on sm6.0, sm6.1 too new on each of these", "✗ Fails on metal absent on metal"]);
});
