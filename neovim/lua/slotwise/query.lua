-- A query's matches in the quickfix list.

local server = require("slotwise.server")
local status = require("slotwise.status")

local M = {}

local MOST_MATCHES = 10000

local function item(location, preview)
  local range = location.range
  return {
    filename = vim.uri_to_fname(location.uri),
    lnum = range.start.line + 1,
    col = range.start.character + 1,
    end_lnum = range["end"].line + 1,
    end_col = range["end"].character + 1,
    text = preview.text,
  }
end

--- `query` is the argument of the server's `slotwise.query`.
function M.show(query)
  server.run("query", vim.tbl_extend("keep", query, { limit = MOST_MATCHES }), function(found)
    local items = {}
    for at, location in ipairs(found.matches) do
      items[at] = item(location, found.previews[at])
    end
    local total = status.counted(found.total, "sample")
      .. (found.truncated and (", the first %d listed"):format(#items) or "")
    vim.fn.setqflist({}, " ", { title = ("%s: %s"):format(query.query, total), items = items })
    vim.cmd("botright cwindow")
    local level = #found.warnings > 0 and vim.log.levels.WARN or nil
    server.notify(table.concat({ total .. ".", unpack(found.warnings) }, " "), level)
  end)
end

return M
