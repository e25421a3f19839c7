vim.bo.commentstring = '// %s'
vim.bo.cindent = true
vim.b.undo_ftplugin = 'setlocal commentstring< cindent<'
