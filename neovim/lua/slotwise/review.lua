-- The review queue: a small window that shows an audit's next suspect, and settles it with one key.

local server = require("slotwise.server")

local M = {}

-- Not `k` for keep: it is pressed by habit.
local VERDICTS = { a = "accept", i = "keep", s = "skip" }
local HEIGHT = 7

local panel, editor -- Windows.
local shown -- The suspect in the panel.
local waiting = false

local function is_open()
  return panel and vim.api.nvim_win_is_valid(panel)
end

local function lines_of(suspect)
  local suggestion = type(suspect.suggestion) == "string" and "+ " .. suspect.suggestion or nil
  return { (suspect.reason:gsub("\n", " ")), "- " .. suspect.line, suggestion }
end

local function go_to(suspect)
  if vim.api.nvim_win_is_valid(editor) then
    vim.api.nvim_win_call(editor, function()
      vim.lsp.util.show_document(suspect.location, server.encoding())
      vim.cmd("normal! zz")
    end)
  end
end

local function show(queue)
  if not is_open() then
    return
  end
  local suspect, buffer = queue.suspects[1], vim.api.nvim_win_get_buf(panel)
  -- The cursor is the user's while they edit.
  if suspect and vim.api.nvim_get_current_win() == panel then
    go_to(suspect)
  end
  shown = suspect
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, suspect and lines_of(suspect) or { queue.message })
  vim.bo[buffer].modifiable = false
  vim.wo[panel][0].winbar = ("%d left   a accept   i keep as intended   s skip   <CR> edit   q close"):format(
    #queue.suspects
  )
end

local function refresh()
  if not waiting then
    server.run("review", vim.empty_dict(), show)
  end
end

--- A key that comes before the next suspect is shown does nothing.
local function decide(verdict)
  if shown and not waiting then
    waiting = true
    server.run("review", { id = shown.id, verdict = verdict }, show, function()
      waiting = false
    end)
  end
end

local function create_panel()
  local buffer = vim.api.nvim_create_buf(false, true)
  editor = vim.api.nvim_get_current_win()
  panel = vim.api.nvim_open_win(buffer, true, { split = "below", win = -1, height = HEIGHT, style = "minimal" })
  vim.cmd("setlocal nomodeline bufhidden=wipe winfixheight winfixbuf wrap linebreak syntax=diff")
  for key, verdict in pairs(VERDICTS) do
    vim.keymap.set("n", key, function()
      decide(verdict)
    end, { buffer = buffer, nowait = true })
  end
  vim.keymap.set("n", "<CR>", "<C-w>p", { buffer = buffer })
  vim.keymap.set("n", "q", "<C-w>c", { buffer = buffer })
  vim.api.nvim_create_autocmd("User", {
    group = vim.api.nvim_create_augroup("slotwise.review", {}),
    pattern = "SlotwiseStatus",
    callback = function()
      if not is_open() then
        return true
      end
      refresh()
    end,
  })
end

function M.open()
  if is_open() then
    vim.api.nvim_set_current_win(panel)
  else
    create_panel()
  end
  refresh()
end

return M
