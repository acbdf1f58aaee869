if vim.g.loaded_slotwise then
  return
end
vim.g.loaded_slotwise = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Slotwise needs Neovim 0.11 or later.", vim.log.levels.WARN)
  return
end

vim.filetype.add({ extension = { nlu = "nlu", nluq = "nluq" } })
-- Corpus files that Neovim has no type for. The priority lets any other plugin name them first.
local as_text = { "text", { priority = -1 } }
vim.filetype.add({
  pattern = {
    [".*%.bio"] = as_text,
    [".*%.bioes"] = as_text,
    [".*%.conllu?"] = as_text,
    [".*%.iob2?"] = as_text,
    [".*%.lu"] = as_text,
    [".*/seq%.in"] = as_text,
    [".*/seq%.out"] = as_text,
  },
})

vim.api.nvim_create_user_command("Slotwise", function(call)
  require("slotwise.commands").run(call)
end, {
  nargs = "+",
  range = true,
  desc = "Query, measure and label intent and slot data",
  complete = function(...)
    return require("slotwise.commands").complete(...)
  end,
})

-- An autocommand, because a user's own `on_attach` would replace one in lsp/slotwise.lua.
vim.api.nvim_create_autocmd("LspAttach", {
  group = vim.api.nvim_create_augroup("slotwise", {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "slotwise" then
      require("slotwise.buffer").attach(event.buf, client)
      require("slotwise.sync").start()
    end
  end,
})

vim.lsp.enable("slotwise")
