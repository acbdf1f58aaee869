-- The server's commands, which docs/language-server.md describes.

local M = {}

function M.notify(message, level)
  vim.notify("Slotwise: " .. message, level or vim.log.levels.INFO)
end

--- The current buffer's server, or else any, so that commands also work from the quickfix window.
function M.client()
  return vim.lsp.get_clients({ name = "slotwise", bufnr = 0 })[1] or vim.lsp.get_clients({ name = "slotwise" })[1]
end

function M.encoding()
  return (M.client() or {}).offset_encoding or "utf-8"
end

--- The current buffer as the scope of a command, with more fields.
function M.here(fields)
  return vim.tbl_extend("error", { uri = vim.uri_from_bufnr(0) }, fields or {})
end

local function request(name, argument)
  return "workspace/executeCommand", { command = "slotwise." .. name, arguments = { argument } }
end

local function show_message(result)
  M.notify(result.message)
end

--- Runs a command. An error goes to the user, and so does the result's message if there is no `on_result`.
--- `on_answer` is called first in every case, also if there is no server.
function M.run(name, argument, on_result, on_answer)
  local client = M.client()
  on_answer = on_answer or function() end
  if not client then
    on_answer()
    return M.notify("the server is not running. Try :Slotwise restart, or :checkhealth slotwise.", vim.log.levels.WARN)
  end
  local method, params = request(name, argument)
  client:request(method, params, function(failure, result)
    on_answer()
    if failure then
      M.notify(failure.message, vim.log.levels.WARN)
    else
      (on_result or show_message)(result)
    end
  end)
end

--- The names of the "slots" or "intents", for completion, which cannot wait for a callback.
function M.names(kind)
  local client = M.client()
  local answer = client and client:request_sync(request("overview", vim.empty_dict()))
  local names = {}
  for _, corpus in ipairs(vim.tbl_get(answer or {}, "result", "corpora") or {}) do
    for _, entry in ipairs(corpus[kind]) do
      names[entry.name] = true
    end
  end
  return vim.tbl_keys(names)
end

--- Also attaches to the current buffer, even if it does not look like a corpus.
function M.restart()
  vim.b.slotwise_wanted = true
  for _, client in ipairs(vim.lsp.get_clients({ name = "slotwise" })) do
    client:stop(true)
  end
  vim.lsp.enable("slotwise")
end

return M
