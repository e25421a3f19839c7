local M = { messages = {} }

vim.notify = function(message)
  table.insert(M.messages, message)
end

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.contains(text, part)
  if not text:find(part, 1, true) then
    error(('no `%s` in:\n%s'):format(part, text), 2)
  end
end

--- Waits until `read` gives `expected`.
function M.eventually(read, expected)
  vim.wait(60000, function()
    return vim.deep_equal(read(), expected)
  end, 10)
  M.equal(read(), expected)
end

function M.client()
  return vim.lsp.get_clients({ name = 'stagelight', bufnr = 0 })[1]
end

function M.edit(name, text, config)
  local root = vim.fn.tempname() .. ' café'
  vim.fn.mkdir(root, 'p')
  vim.fn.writefile(vim.split(config or '', '\n'), root .. '/stagelight.toml')
  vim.fn.writefile(vim.split(text, '\n'), root .. '/' .. name)
  vim.cmd.edit(vim.fn.fnameescape(root .. '/' .. name))
end

--- Opens a shader in a project of its own, and waits for the server.
function M.open(name, text, config)
  M.edit(name, text, config)
  M.eventually(function()
    return M.client() ~= nil
  end, true)
end

function M.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
end

function M.go_to(needle)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search('\\V' .. needle, 'c') > 0, 'no ' .. needle)
end

function M.errors()
  return vim.tbl_map(function(diagnostic)
    return diagnostic.code
  end, vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }))
end

function M.reset()
  vim.cmd('silent %bwipeout!')
  for _, client in ipairs(vim.lsp.get_clients()) do
    client:stop()
  end
  vim.g.stagelight, M.messages = nil, {}
end

return M
