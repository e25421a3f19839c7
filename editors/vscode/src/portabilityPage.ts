// The portability panel's HTML. It has no script: each cell is a link to a command.
import type { Location } from "vscode-languageclient";
import type { EntryPoint, Need, Verdict } from "./protocol";

export const REVEAL_COMMAND = "stagelight.reveal";

const STYLE = `
  table { border-collapse: collapse; }
  th, td { padding: 4px 8px; text-align: left; border-bottom: 1px solid var(--vscode-panel-border); }
  th { font-weight: normal; white-space: nowrap; }
  a { text-decoration: none; }
  small, .needs th { color: var(--vscode-descriptionForeground); }
  .grid thead th { writing-mode: vertical-rl; transform: rotate(180deg); padding: 8px 0; border: 0; }
  .grid td { padding: 0; text-align: center; }
  .grid td a { display: block; padding: 4px 5px; }
  .works a { color: var(--vscode-testing-iconPassed); }
  .fails a { color: var(--vscode-errorForeground); }
`;

export function portabilityPage(fileName: string, entryPoints: EntryPoint[]): string {
  const content = entryPoints.length > 0
    ? grid(entryPoints) + entryPoints.map(needs).join("")
    : "<p>This file has no entry point whose stage is known.</p>";
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <style>${STYLE}</style></head><body><h2>${escape(fileName)}</h2>${content}</body></html>`;
}

function grid(entryPoints: EntryPoint[]): string {
  const targets = entryPoints[0]?.targets.map(({ target }) => `<th scope="col">${escape(target)}</th>`) ?? [];
  const row = (entry: EntryPoint) =>
    `<tr><th scope="row">${title(entry)}</th>${entry.targets.map((verdict) => cell(entry, verdict)).join("")}</tr>`;
  return `<table class="grid"><thead><tr><td></td>${targets.join("")}</tr></thead>${entryPoints.map(row).join("")}</table>`;
}

function cell(entry: EntryPoint, { target, obstacle }: Verdict): string {
  return obstacle
    ? `<td class="fails">${link("✗", obstacle.location, `${target}: ${obstacle.message}`)}</td>`
    : `<td class="works">${link("✓", entry.location, `${entry.name} works on ${target}`)}</td>`;
}

function needs(entry: EntryPoint): string {
  const kinds: [string, Need[]][] = [
    ["Least shader model", entry.shaderModel ? [entry.shaderModel] : []],
    ["Vulkan features", entry.vulkanFeatures],
    ["Vulkan extensions", entry.vulkanExtensions],
    ["SPIR-V capabilities", entry.spirvCapabilities],
    ["SPIR-V extensions", entry.spirvExtensions],
  ];
  const links = (list: Need[]) => list.map((need) => link(need.name, need.location ?? entry.location, "Go to the cause"));
  const rows = kinds
    .filter(([, list]) => list.length > 0)
    .map(([kind, list]) => `<tr><th scope="row">${kind}</th><td>${links(list).join(", ")}</td></tr>`);
  return rows.length > 0 ? `<h3>${title(entry)}</h3><table class="needs">${rows.join("")}</table>` : "";
}

function title(entry: EntryPoint): string {
  return `${link(entry.name, entry.location, "Go to the entry point")} <small>${escape(entry.stage)}</small>`;
}

function link(text: string, location: Location, tooltip: string): string {
  const command = `command:${REVEAL_COMMAND}?${encodeURIComponent(JSON.stringify([location]))}`;
  return `<a href="${escape(command)}" title="${escape(tooltip)}">${escape(text)}</a>`;
}

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
