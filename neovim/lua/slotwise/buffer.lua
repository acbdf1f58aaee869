-- What a buffer gets from its file type, and from the server.

local slotwise = require("slotwise")

local M = {}

local KEYS = {
  l = "label",
  L = "label-all",
  u = "unlabel",
  i = "intent",
  g = "grow",
  s = "shrink",
  a = "accept",
  q = "query",
}
local TEXT_OBJECTS = { as = "slot.outer", is = "slot.inner" }

-- Neovim's default colours give types and punctuation none, and a line would be hard to tell from its markup.
local COLOURS = { ["@type"] = "Special", ["@punctuation.bracket"] = "Comment", ["@operator"] = "Comment" }

local function use_parser(buffer, language)
  for capture, group in pairs(COLOURS) do
    vim.api.nvim_set_hl(0, capture .. ".nlu", { link = group, default = true })
  end
  if vim.api.nvim_buf_line_count(buffer) <= slotwise.options.max_tree_lines then
    vim.treesitter.start(buffer, language)
  end
  for keys, capture in pairs(slotwise.options.keymaps and TEXT_OBJECTS or {}) do
    vim.keymap.set({ "o", "x" }, keys, function()
      return require("slotwise.textobjects").keys(capture)
    end, { buffer = buffer, expr = true, desc = "Slotwise: " .. capture })
  end
end

local function warn_of_missing_server()
  local command = vim.lsp.config.slotwise.cmd
  if type(command) == "table" and vim.fn.executable(command[1]) == 0 then
    local message = "Slotwise: cannot run `%s`. %s"
    vim.notify_once(message:format(command[1], require("slotwise.project").INSTALL_ADVICE), vim.log.levels.WARN)
  end
end

--- For `.nlu` and `.nluq` buffers.
function M.set_up(language)
  local buffer = vim.api.nvim_get_current_buf()
  vim.bo.commentstring = "# %s"
  vim.bo.comments = "b:#"
  -- A sample is one line, however long.
  vim.opt_local.formatoptions:remove("t")
  vim.opt_local.linebreak = true
  vim.b.undo_ftplugin = "setlocal commentstring< comments< formatoptions< linebreak< | call v:lua.vim.treesitter.stop()"
  require("slotwise.parsers").load(language, function(outcome)
    if outcome == true and vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].filetype == language then
      use_parser(buffer, language)
    end
  end)
  vim.schedule(warn_of_missing_server)
end

--- Neovim asks for a whole file's tokens after each edit, and `.nlu` has the same colours without them.
local function drop_semantic_tokens(buffer, client)
  if vim.lsp.semantic_tokens.enable then
    return vim.lsp.semantic_tokens.enable(false, { bufnr = buffer })
  end
  -- Neovim 0.11 starts them on the next turn of its loop.
  vim.schedule(vim.schedule_wrap(function()
    vim.lsp.semantic_tokens.stop(buffer, client.id)
  end))
end

--- Neovim 0.11 shows lenses only when it is told to fetch them.
local function show_lenses(buffer)
  if vim.lsp.codelens.enable then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  local function refresh()
    if vim.fn.bufwinid(buffer) ~= -1 then
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
    return not vim.api.nvim_buf_is_loaded(buffer)
  end
  local group = vim.api.nvim_create_augroup("slotwise.lenses." .. buffer, {})
  vim.api.nvim_create_autocmd(
    { "BufEnter", "TextChanged", "InsertLeave" },
    { group = group, buffer = buffer, callback = refresh }
  )
  vim.api.nvim_create_autocmd("User", { group = group, pattern = "SlotwiseStatus", callback = refresh })
  refresh()
end

--- <Leader> is often the same key, and the user's own mappings come first.
local function map_keys()
  for key, subcommand in pairs(KEYS) do
    local keys = "<LocalLeader>" .. key
    local options = { buffer = true, silent = true, desc = "Slotwise: " .. subcommand }
    for _, mode in ipairs({ "n", "x" }) do
      if vim.fn.maparg(keys, mode) == "" then
        vim.keymap.set(mode, keys, (":Slotwise %s<CR>"):format(subcommand), options)
      end
    end
  end
end

function M.attach(buffer, client)
  local language = vim.bo[buffer].filetype
  if language == "nlu" then
    drop_semantic_tokens(buffer, client)
  elseif language == "nluq" then
    show_lenses(buffer)
  end
  if slotwise.options.inlay_hints then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if slotwise.options.keymaps then
    vim.api.nvim_buf_call(buffer, map_keys)
  end
end

return M
