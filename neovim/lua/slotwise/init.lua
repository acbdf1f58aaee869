local M = {}

M.options = {
  keymaps = true,
  inlay_hints = true,
  -- Neovim keeps a tree of the whole file, which costs about 2 kB a line.
  max_tree_lines = 20000,
}

--- Changes options. Calling it is optional, unless the plugin joined 'runtimepath' after start-up.
function M.setup(options)
  M.options = vim.tbl_extend("force", M.options, options or {})
  vim.cmd.runtime("plugin/slotwise.lua")
end

--- A few words for a status line, or "" in a buffer that the server does not serve.
function M.status()
  return require("slotwise.status").summary()
end

return M
