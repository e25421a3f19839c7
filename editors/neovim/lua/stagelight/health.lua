local parsers = require('stagelight.parsers')
local server = require('stagelight.server')

local M = {}

local function check_server()
  vim.health.start('Server')
  local program = server.program()
  if program and vim.fn.executable(program) == 0 then
    return vim.health.error(('`%s` was not found'):format(program), server.INSTALL_ADVICE)
  elseif program then
    local result = vim.system({ program, '--version' }, { text = true }):wait()
    local report = result.code == 0 and vim.health.ok or vim.health.error
    report(('%s (%s)'):format(vim.trim(result.stdout .. result.stderr), vim.fn.exepath(program)))
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'stagelight' })) do
    vim.health.ok('running in ' .. (client.root_dir or 'no workspace folder'))
  end
end

local function check_highlighting()
  vim.health.start('Highlighting')
  if not require('stagelight').options().highlight then
    return vim.health.info('turned off in vim.g.stagelight')
  elseif vim.fn.isdirectory(parsers.grammars) == 0 then
    return vim.health.warn(parsers.grammars .. ' is missing', 'Keep the plugin inside the Stagelight repository.')
  elseif not parsers.compiler() then
    return vim.health.warn('no C compiler was found', 'Put cc, clang or gcc on PATH, so that the parsers can be built.')
  end
  for _, language in vim.spairs(require('stagelight.filetypes').languages) do
    local state = parsers.states[language] or 'loaded when such a file is opened'
    if type(state) == 'table' then
      vim.health.warn(('%s: %s'):format(language, state.reason))
    else
      vim.health.ok(('%s: %s'):format(language, state))
    end
  end
end

function M.check()
  check_server()
  check_highlighting()
end

return M
