local M = {}

--- A capture in the slot at the cursor, or in the next one on the line.
local function find(capture)
  local language, line = vim.bo.filetype, vim.api.nvim_get_current_line()
  local cursor = vim.api.nvim_win_get_cursor(0)[2]
  -- Lines are independent, so this works in a file that is too long for a tree.
  local root = vim.treesitter.get_string_parser(line, language):parse()[1]:root()
  local query = vim.treesitter.query.get(language, "textobjects")
  for _, match in query:iter_matches(root, line) do
    local nodes = {}
    for id, captured in pairs(match) do
      nodes[query.captures[id]] = captured[1]
    end
    if nodes["slot.outer"] and select(4, nodes["slot.outer"]:range()) > cursor then
      return nodes[capture]
    end
  end
end

--- For an expression mapping: the keys that select "slot.inner" or "slot.outer", or cancel the operator.
function M.keys(capture)
  local visual = vim.fn.mode() ~= "n"
  if not find(capture) then
    return visual and "" or "<Esc>"
  end
  return ("%s<Cmd>lua require('slotwise.textobjects').select('%s')<CR>"):format(visual and "<Esc>" or "", capture)
end

function M.select(capture)
  local node = find(capture)
  if node then
    local line, _, start, _, stop = vim.fn.line("."), node:range()
    vim.api.nvim_win_set_cursor(0, { line, start })
    vim.cmd("normal! v")
    vim.api.nvim_win_set_cursor(0, { line, vim.o.selection == "exclusive" and stop or stop - 1 })
  end
end

return M
