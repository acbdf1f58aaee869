-- Apply an edit from the server as a whole, and only to the text that it was worked out on.
--
-- Neovim itself checks the version of an edit's first file only, skips that file if it has changed, and goes on with
-- the others. It does not check version 0 at all.

local server = require("slotwise.server")
local sync = require("slotwise.sync")

local M = {}

--- To the server, a carriage return inside a line ends that line.
local function has_inner_return(buffer)
  return vim.iter(vim.api.nvim_buf_get_lines(buffer, 0, -1, true)):any(function(line)
    return line:find("\r.") ~= nil
  end)
end

--- Loads a document. Returns why it cannot be changed, if it cannot.
local function obstacle(client, document)
  local buffer = vim.uri_to_bufnr(document.uri)
  local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":.")
  local was_known = vim.api.nvim_buf_is_loaded(buffer) or type(document.version) == "number"
  if was_known and not (vim.api.nvim_buf_is_loaded(buffer) and sync.is_current(client, buffer, document.version)) then
    sync.always_report(buffer)
    return name .. " changed meanwhile. Try again"
  end
  pcall(vim.fn.bufload, buffer) -- It also fails for a mere warning, such as one about a swap file.
  if not (vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].modifiable) then
    return name .. " cannot be modified"
  elseif has_inner_return(buffer) then
    return name .. " has a carriage return (^M) inside a line. Remove it, and try again"
  end
end

--- Returns why nothing was changed, or nil if all was.
local function apply(edit, client_id)
  local client = assert(vim.lsp.get_client_by_id(client_id))
  local obstacles = vim.iter(edit.documentChanges):map(function(change)
    return obstacle(client, change.textDocument)
  end)
  local reason = obstacles:next()
  for _, change in ipairs(reason and {} or edit.documentChanges) do
    vim.lsp.util.apply_text_edits(change.edits, vim.uri_to_bufnr(change.textDocument.uri), client.offset_encoding)
  end
  sync.update_soon()
  return reason
end

function M.on_apply_edit(_, params, context)
  local reason = apply(params.edit, context.client_id)
  return { applied = reason == nil, failureReason = reason }
end

function M.on_rename(failure, edit, context)
  local reason = not failure and edit and apply(edit, context.client_id)
  if failure or reason then
    server.notify(failure and failure.message or ("nothing was renamed: %s."):format(reason), vim.log.levels.WARN)
  end
end

--- Neovim would show the refusal of a code action as a fault, with its error code.
function M.on_command(failure)
  if failure then
    server.notify(failure.message, vim.log.levels.WARN)
  end
end

--- For formatting that was not waited for.
function M.on_formatting(failure, edits, context)
  if failure then
    server.notify(failure.message, vim.log.levels.WARN)
  elseif edits then
    local document = { uri = context.params.textDocument.uri, version = context.version }
    local reason = apply({ documentChanges = { { textDocument = document, edits = edits } } }, context.client_id)
    if reason then
      server.notify(("nothing was formatted: %s."):format(reason), vim.log.levels.WARN)
    end
  end
end

return M
