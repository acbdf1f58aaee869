-- Labelling the selection.

local server = require("slotwise.server")

local M = {}

local OTHER = { label = "Another name…", detail = "" }

local function point(line, byte)
  return { line = line - 1, character = vim.str_utfindex(vim.fn.getline(line), server.encoding(), byte, false) }
end

local function last_visual_range()
  local start, stop = vim.api.nvim_buf_get_mark(0, "<"), vim.api.nvim_buf_get_mark(0, ">")
  local line = vim.fn.getline(stop[1])
  local after = math.min(stop[2], #line)
  if after < #line and vim.o.selection ~= "exclusive" then
    after = after + 1 + vim.str_utf_end(line, after + 1)
  end
  return { start = point(unpack(start)), ["end"] = point(stop[1], after) }
end

--- What a command was called on: a visual selection, other whole lines, or the cursor.
function M.selection(call)
  if call.range == 0 then
    local cursor = point(unpack(vim.api.nvim_win_get_cursor(0)))
    return server.here({ range = { start = cursor, ["end"] = cursor } })
  end
  if call.range == 2 and call.line1 == vim.fn.line("'<") and call.line2 == vim.fn.line("'>") then
    return server.here({ range = last_visual_range() })
  end
  return server.here({
    range = { start = point(call.line1, 0), ["end"] = point(call.line2, #vim.fn.getline(call.line2)) },
  })
end

--- A label of `vim.NIL` removes the selection's slots.
function M.apply(selection, label, everywhere)
  server.run("label", vim.tbl_extend("error", selection, { label = label, everywhere = everywhere }))
end

--- Offers the corpus's slot labels, or its intents if that is the selection's `kind`, likeliest first.
function M.pick(selection, everywhere)
  local function apply(label)
    if label and vim.trim(label) ~= "" then
      M.apply(selection, vim.trim(label), everywhere)
    end
  end

  server.run("labels", selection, function(offer)
    -- Neovim's own menu would scroll the likeliest off the screen.
    local choices = vim.list_extend(vim.list_slice(offer.labels, 1, vim.o.lines - 5), { OTHER })
    vim.ui.select(choices, {
      prompt = ("%s “%s”%s:"):format(
        selection.kind == "intent" and "The intent of" or "Label",
        offer.text,
        everywhere and " everywhere" or ""
      ),
      kind = "slotwise",
      format_item = function(choice)
        return vim.trim(("%-24s %s"):format(choice.label, choice.detail))
      end,
    }, function(_, at)
      if at == #choices then
        vim.ui.input({ prompt = "Name: " }, apply)
      elseif at then
        apply(choices[at].label)
      end
    end)
  end)
end

return M
