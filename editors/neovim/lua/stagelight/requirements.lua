local present = require('stagelight.server').present

local M = {}

---@class stagelight.Need
---@field name string
---@field location? lsp.Location

---@class stagelight.EntryPoint
---@field name string
---@field stage string
---@field location lsp.Location
---@field targets { target: string, obstacle?: { message: string, location: lsp.Location } }[]
---@field shaderModel? stagelight.Need
---@field spirvCapabilities stagelight.Need[]
---@field spirvExtensions stagelight.Need[]
---@field vulkanFeatures stagelight.Need[]
---@field vulkanExtensions stagelight.Need[]

---@class stagelight.Row
---@field text string
---@field location? lsp.Location

---@type [string, string][]
local NEEDS = {
  { 'spirvCapabilities', 'SPIR-V capability' },
  { 'spirvExtensions', 'SPIR-V extension' },
  { 'vulkanFeatures', 'Vulkan feature' },
  { 'vulkanExtensions', 'Vulkan extension' },
}

--- Neighbouring targets with the same verdict share a row.
---@param entry stagelight.EntryPoint
---@return { names: string[], obstacle?: { message: string, location: lsp.Location } }[]
local function verdicts(entry)
  local groups = {}
  for _, verdict in ipairs(entry.targets) do
    local obstacle = present(verdict.obstacle)
    if #groups == 0 or not vim.deep_equal(groups[#groups].obstacle, obstacle) then
      table.insert(groups, { names = {}, obstacle = obstacle })
    end
    table.insert(groups[#groups].names, verdict.target)
  end
  return groups
end

---@param entry stagelight.EntryPoint
---@return stagelight.Row[]
function M.rows(entry)
  local rows = { { text = ('%s (%s)'):format(entry.name, entry.stage), location = entry.location } }
  ---@param label string
  ---@param text string
  ---@param location? lsp.Location
  local function add(label, text, location)
    table.insert(rows, { text = ('  %-18s %s'):format(label, (text:gsub('%c', ' '))), location = present(location) })
  end
  for _, verdict in ipairs(verdicts(entry)) do
    local names = table.concat(verdict.names, ' ')
    if verdict.obstacle then
      add('fails on', names .. ': ' .. verdict.obstacle.message, verdict.obstacle.location)
    else
      add('runs on', names)
    end
  end
  if present(entry.shaderModel) then
    add('shader model', entry.shaderModel.name, entry.shaderModel.location)
  end
  for _, kind in ipairs(NEEDS) do
    for _, need in ipairs(entry[kind[1]]) do
      add(kind[2], need.name, need.location)
    end
  end
  return rows
end

return M
