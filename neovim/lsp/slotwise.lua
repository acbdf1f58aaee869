--- A handler whose module is loaded when it is first needed.
local function lazy(module, name)
  return function(...)
    return require("slotwise." .. module)[name](...)
  end
end

return {
  cmd = { require("slotwise.project").program(), "server" },
  filetypes = { "nlu", "nluq", "yaml", "json", "jsonl", "csv", "tsv", "markdown", "text" },
  root_dir = function(buffer, on_root)
    require("slotwise.project").find_root(buffer, on_root)
  end,
  init_options = { commands = { "slotwise.showQuery", "slotwise.pickLabel" }, checksEdits = true },
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  before_init = function(params, config)
    params.initializationOptions.settings = vim.tbl_get(config, "settings", "slotwise")
  end,
  commands = {
    ["slotwise.showQuery"] = function(command)
      require("slotwise.query").show(command.arguments[1])
    end,
    ["slotwise.pickLabel"] = function(command)
      require("slotwise.labels").pick(command.arguments[1])
    end,
  },
  handlers = {
    ["slotwise/sync"] = lazy("sync", "on_request"),
    ["workspace/applyEdit"] = lazy("edits", "on_apply_edit"),
    ["workspace/executeCommand"] = lazy("edits", "on_command"),
    ["textDocument/rename"] = lazy("edits", "on_rename"),
    ["textDocument/formatting"] = lazy("edits", "on_formatting"),
    ["textDocument/rangeFormatting"] = lazy("edits", "on_formatting"),
    ["slotwise/status"] = function(_, status, context)
      require("slotwise.status").update(context.client_id, status)
    end,
  },
}
