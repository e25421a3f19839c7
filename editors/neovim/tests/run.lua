--- Runs the plugin's tests against the `stagelight` on PATH: nvim --clean -l editors/neovim/tests/run.lua [filter]
local folder = vim.fs.dirname(vim.fn.fnamemodify(arg[0], ':p'))
local scratch = vim.fn.tempname()
vim.env.XDG_CACHE_HOME = scratch
vim.o.swapfile = false
vim.opt.runtimepath:prepend(vim.fs.dirname(folder))
vim.cmd('runtime plugin/stagelight.lua')
package.path = folder .. '/?.lua;' .. package.path

local support = require('support')
local ran, failed = 0, 0
for _, case in ipairs(require('cases')) do
  local name, test = unpack(case)
  if name:find(arg[1] or '', 1, true) then
    local has_passed, failure = xpcall(test, debug.traceback)
    io.write(has_passed and 'ok      ' or 'FAILED  ', name, '\n', has_passed and '' or failure .. '\n')
    ran, failed = ran + 1, failed + (has_passed and 0 or 1)
    support.reset()
  end
end
io.write(('%d passed, %d failed\n'):format(ran - failed, failed))
vim.cmd.cquit({ count = (failed > 0 or ran == 0) and 1 or 0 })
