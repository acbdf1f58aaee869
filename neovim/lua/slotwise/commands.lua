-- `:Slotwise` and its subcommands.

local labels = require("slotwise.labels")
local server = require("slotwise.server")

local M = {}

local KINDS = { "slot", "intent" }

local function lines_of(text)
  return vim.split(text, "\n", { trimempty = true })
end

local function open_page(markdown)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines_of(markdown))
  vim.api.nvim_open_win(buffer, true, { split = "right" })
  -- The page holds a corpus's words, which must not be read as a modeline.
  vim.cmd("setlocal nomodeline nomodifiable nonumber nowrap bufhidden=wipe conceallevel=2 filetype=markdown")
  vim.treesitter.start(buffer)
  vim.keymap.set("n", "q", "<C-w>c", { buffer = buffer })
end

--- Calls `action` with the typed text, or asks for one.
local function with_text(text, prompt, action)
  if text ~= "" then
    return action(text)
  end
  vim.ui.input({ prompt = prompt }, function(typed)
    if typed and typed ~= "" then
      action(typed)
    end
  end)
end

local function usage(form)
  server.notify("write :Slotwise " .. form, vim.log.levels.WARN)
end

local function labelling(kind, everywhere)
  return function(label, call)
    local selection = vim.tbl_extend("error", labels.selection(call), { kind = kind })
    if label == "" then
      labels.pick(selection, everywhere)
    else
      labels.apply(selection, label, everywhere)
    end
  end
end

local function moving_an_edge(direction)
  return function()
    vim.lsp.buf.code_action({ context = { only = { "refactor.rewrite.slotwise." .. direction } }, apply = true })
  end
end

--- Each takes the text after its name, as typed, and the whole call.
local subcommands = {
  label = labelling("slot"),
  ["label-all"] = labelling("slot", true),
  intent = labelling("intent"),
  grow = moving_an_edge("grow"),
  shrink = moving_an_edge("shrink"),
  restart = server.restart,
}

function subcommands.query(text)
  text = text == "" and vim.bo.filetype == "nluq" and vim.api.nvim_get_current_line() or text
  with_text(text, "Query: ", function(query)
    require("slotwise.query").show(server.here({ query = query }))
  end)
end

function subcommands.stats(text, call)
  local kind, name = call.fargs[2], table.concat(call.fargs, " ", 3)
  if text ~= "" and not (vim.list_contains(KINDS, kind) and name ~= "") then
    return usage("stats [slot NAME | intent NAME]")
  end
  server.run("stats", server.here(kind and { [kind] = name }), function(stats)
    open_page(stats.markdown)
  end)
end

function subcommands.report()
  server.run("report", server.here(), function(report)
    local path = vim.fn.tempname() .. ".html"
    vim.fn.writefile(lines_of(report.html), path)
    server.notify("the report is in " .. path)
    vim.ui.open(path)
  end)
end

function subcommands.unlabel(_, call)
  labels.apply(labels.selection(call), vim.NIL)
end

function subcommands.rename(_, call)
  local _, kind, old, new = unpack(call.fargs)
  if #call.fargs ~= 4 or not vim.list_contains(KINDS, kind) then
    return usage("rename slot|intent OLD NEW")
  end
  server.run("rename", server.here({ kind = kind, old = old, new = new }))
end

function subcommands.keep(rule, call)
  server.run("accept", vim.tbl_extend("error", labels.selection(call), { rule = rule ~= "" and rule or nil }))
end

function subcommands.accept(_, call)
  server.run("acceptSuggestions", labels.selection(call))
end

function subcommands.audit(text)
  if text == "stop" then
    server.run("cancelAudit", vim.empty_dict())
  elseif text:match("^%d*$") then
    server.run("audit", server.here({ top = tonumber(text) }))
  else
    usage("audit [COUNT | stop]")
  end
end

function subcommands.review()
  require("slotwise.review").open()
end

function subcommands.train()
  server.run("train", server.here())
end

function subcommands.try(text)
  with_text(text, "Utterance: ", function(utterance)
    server.run("try", server.here({ text = utterance }), function(tried)
      vim.lsp.util.open_floating_preview(lines_of(tried.markdown), "markdown", { border = "rounded" })
    end)
  end)
end

function subcommands.status()
  server.run("status", vim.empty_dict(), function(status)
    server.notify(require("slotwise.status").describe(status))
  end)
end

function M.run(call)
  local name, text = call.args:match("^(%S+)%s*(.-)%s*$")
  if not subcommands[name] then
    return usage(table.concat(vim.fn.sort(vim.tbl_keys(subcommands)), " | "))
  end
  subcommands[name](text, call)
end

--- What may follow the finished words.
local function candidates(words)
  local name, kind = unpack(words)
  if not name then
    return vim.tbl_keys(subcommands)
  elseif name == "label" or name == "label-all" then
    return server.names("slots")
  elseif name == "intent" then
    return server.names("intents")
  elseif name == "query" then
    return server.names(vim.list_contains(words, "->") and "intents" or "slots")
  elseif name == "stats" or name == "rename" then
    return vim.list_contains(KINDS, kind) and server.names(kind .. "s") or KINDS
  end
  return {}
end

function M.complete(lead, line, cursor)
  local finished = line:sub(1, cursor - #lead):match("Sl%a*%s+(.*)") or ""
  local fitting = vim.tbl_filter(function(name)
    return vim.startswith(name:lower(), lead:lower())
  end, candidates(vim.split(finished, "%s+", { trimempty = true })))
  return vim.tbl_map(function(name)
    return vim.fn.escape(name, " ")
  end, vim.fn.sort(fitting))
end

return M
