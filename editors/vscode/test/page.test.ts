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
