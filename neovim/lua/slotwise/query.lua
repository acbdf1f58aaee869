-- A query's matches in the quickfix list.

local server = require("slotwise.server")
local status = require("slotwise.status")

local M = {}

local MOST_MATCHES = 5000

--- Neovim sorts locations by file and line, but a query can have an order of its own.
local function items_of(found)
  local by_location = {}
  for _, item in ipairs(vim.lsp.util.locations_to_items(found.matches, server.encoding())) do
    by_location[item.user_data] = item
  end
  local items = {}
  for at, location in ipairs(found.matches) do
    items[at] = vim.tbl_extend("force", by_location[location], { text = found.previews[at].text })
  end
  return items
end

--- `query` is the argument of the server's `slotwise.query`.
function M.show(query)
  server.run("query", vim.tbl_extend("keep", query, { limit = MOST_MATCHES }), function(found)
    local items = items_of(found)
    local total = status.counted(found.total, "sample")
      .. (found.truncated and (", the first %d listed"):format(#items) or "")
    vim.fn.setqflist({}, " ", { title = ("%s: %s"):format(query.query, total), items = items })
    vim.cmd("botright cwindow")
    local level = #found.warnings > 0 and vim.log.levels.WARN or nil
    server.notify(table.concat({ total .. ".", unpack(found.warnings) }, " "), level)
  end)
end

return M
