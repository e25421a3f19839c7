local M = {}

local namespace = vim.api.nvim_create_namespace('stagelight.inactive')

--- Greys the lines that `#if` leaves out, in place of those greyed before.
---@param buffer integer
---@param regions lsp.Range[]
function M.show(buffer, regions)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, region in ipairs(regions) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, region.start.line, 0, {
      end_row = region['end'].line + (region['end'].character > 0 and 1 or 0),
      hl_group = 'StagelightInactive',
      priority = vim.hl.priorities.semantic_tokens + 10,
      -- The buffer may have been edited since.
      strict = false,
    })
  end
end

return M
