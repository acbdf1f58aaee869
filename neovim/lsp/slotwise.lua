return {
  cmd = { require("slotwise.project").program(), "server" },
  filetypes = { "nlu", "nluq", "yaml", "json", "jsonl", "csv", "tsv", "markdown", "text" },
  root_dir = function(buffer, on_root)
    require("slotwise.project").find_root(buffer, on_root)
  end,
  init_options = { commands = { "slotwise.showQuery", "slotwise.pickLabel" } },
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
    ["slotwise/status"] = function(_, status, context)
      require("slotwise.status").update(context.client_id, status)
    end,
  },
}
