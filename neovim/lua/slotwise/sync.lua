-- Show the server the text of every buffer that an edit may reach.
--
-- Neovim reports only the buffers that a server is attached to. A rename also changes others, such as a domain, the
-- settings or the `label` file of a BIO corpus. Attaching to those would give them keys and options that they should
-- not have, so this module reports them for as long as they differ from their files.

local M = {}

--- For each client, and each buffer that was reported to it: the URI, and the 'changedtick' as its version.
local reported = vim.defaulttable(function()
  return {}
end)

local function is_file(buffer)
  return vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == "" and vim.api.nvim_buf_get_name(buffer) ~= ""
end

local function is_in_project(client, buffer)
  local function real(path)
    return vim.uv.fs_realpath(path) or path
  end
  return client.root_dir and vim.fs.relpath(real(client.root_dir), real(vim.api.nvim_buf_get_name(buffer))) ~= nil
end

local function must_report(client, buffer)
  if not is_file(buffer) or vim.lsp.buf_is_attached(buffer, client.id) then
    return false
  end
  return vim.b[buffer].slotwise_reported or (vim.bo[buffer].modified and is_in_project(client, buffer))
end

local function text_of(buffer)
  local line_end = ({ unix = "\n", dos = "\r\n", mac = "\r" })[vim.bo[buffer].fileformat]
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), line_end)
  return vim.bo[buffer].endofline and text .. line_end or text
end

local function report(client, buffer)
  local last = reported[client.id][buffer]
  local document = { uri = vim.uri_from_bufnr(buffer), version = vim.api.nvim_buf_get_changedtick(buffer) }
  reported[client.id][buffer] = document
  if not last then
    local content = { languageId = vim.bo[buffer].filetype, text = text_of(buffer) }
    client:notify("textDocument/didOpen", { textDocument = vim.tbl_extend("error", document, content) })
  elseif last.version ~= document.version then
    client:notify(
      "textDocument/didChange",
      { textDocument = document, contentChanges = { { text = text_of(buffer) } } }
    )
  end
end

local function update(client)
  for buffer, document in pairs(reported[client.id]) do
    if vim.lsp.buf_is_attached(buffer, client.id) then
      reported[client.id][buffer] = nil -- Neovim has taken over.
    elseif not must_report(client, buffer) or vim.uri_from_bufnr(buffer) ~= document.uri then
      reported[client.id][buffer] = nil
      client:notify("textDocument/didClose", { textDocument = { uri = document.uri } })
    end
  end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if must_report(client, buffer) then
      report(client, buffer)
    end
  end
end

--- After the present change is complete, and after Neovim has attached to the buffers that it loaded.
M.update_soon = vim.schedule_wrap(function()
  for _, client in ipairs(vim.lsp.get_clients({ name = "slotwise" })) do
    update(client)
  end
end)

--- Answers `slotwise/sync`, which the server sends before it works out an edit.
function M.on_request(_, _, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  for _, buffer in ipairs(vim.tbl_filter(is_file, vim.api.nvim_list_bufs())) do
    local may_reload = vim.api.nvim_buf_call(buffer, function()
      return vim.fn.eval("&autoread && !&modified") == 1
    end)
    if may_reload and is_in_project(client, buffer) then
      vim.cmd("silent! checktime " .. buffer) -- Another program may have changed its file.
    end
  end
  update(client)
  client:notify("$/slotwise/flush", vim.empty_dict()) -- Before any notification, Neovim sends the changes that it holds.
  return vim.NIL
end

--- Whether the server's `version` of a buffer is the text that the buffer has now. With no version, it read the file.
function M.is_current(client, buffer, version)
  if type(version) ~= "number" then
    local readable, on_disk = pcall(vim.fn.readfile, vim.api.nvim_buf_get_name(buffer))
    return readable and vim.deep_equal(on_disk, vim.api.nvim_buf_get_lines(buffer, 0, -1, true))
  elseif vim.lsp.buf_is_attached(buffer, client.id) then
    return version == vim.lsp.util.buf_versions[buffer]
  end
  return version == vim.api.nvim_buf_get_changedtick(buffer)
end

--- From now on, also if it is outside the project or has no changes of its own.
function M.always_report(buffer)
  vim.b[buffer].slotwise_reported = true
  M.update_soon()
end

function M.start()
  vim.api.nvim_create_autocmd(
    { "TextChanged", "InsertLeave", "BufWritePost", "BufReadPost", "BufUnload", "LspDetach" },
    {
      group = vim.api.nvim_create_augroup("slotwise.sync", {}),
      callback = function()
        M.update_soon()
      end,
    }
  )
  M.update_soon()
end

return M
