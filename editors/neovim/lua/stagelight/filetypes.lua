local M = {}

--- The language of each file type. Neovim's `slang` is S-Lang.
---@type table<string, string>
M.languages = { shaderslang = 'slang', hlsl = 'hlsl', glsl = 'glsl' }

---@type table<string, string[]>
local EXTENSIONS = {
  shaderslang = { 'slang', 'slangh' },
  hlsl = { 'hlsl', 'hlsli', 'hlslh', 'fx', 'fxh', 'usf', 'ush' },
  glsl = { 'glslh', 'glsli', 'tcs', 'tes' },
}

--- Neovim knows these, but only in lower case.
---@type string[]
local KNOWN_AS_GLSL =
  { 'glsl', 'vert', 'tesc', 'tese', 'geom', 'frag', 'comp', 'rgen', 'rint', 'rahit', 'rchit', 'rmiss', 'rcall' }

--- Other languages use these too.
---@type string[]
local SHARED_WITH_GLSL = { 'vs', 'vsh', 'fs', 'fsh', 'gs', 'gsh', 'cs', 'csh', 'mesh', 'task' }

---@param buffer? integer
---@return string?
local function glsl_if_versioned(_, buffer)
  for _, line in ipairs(buffer and buffer > 0 and vim.api.nvim_buf_get_lines(buffer, 0, 100, false) or {}) do
    if line:match('^%s*#%s*version%s+%d') then
      return 'glsl'
    end
    -- The line that follows is in a string of C# or F#.
    if line:match('^%s*using%s') or line:match('^%s*namespace%s') or line:match('[=(]%s*[@$]*"') then
      return nil
    end
  end
end

function M.register()
  local extension, pattern = {}, {}
  for filetype, names in pairs(EXTENSIONS) do
    for _, name in ipairs(names) do
      extension[name], extension[name:upper()] = filetype, filetype
    end
  end
  for _, name in ipairs(KNOWN_AS_GLSL) do
    extension[name:upper()] = 'glsl'
  end
  for _, name in ipairs(SHARED_WITH_GLSL) do
    pattern['.*%.' .. name] = { glsl_if_versioned, { priority = 1 } }
  end
  vim.filetype.add({ extension = extension, pattern = pattern })
end

return M
