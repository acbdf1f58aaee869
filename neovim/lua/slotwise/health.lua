local parsers = require("slotwise.parsers")

local M = {}

local PATIENCE_MS = 60000

local function check_program()
  local command = vim.lsp.config.slotwise.cmd
  if type(command) ~= "table" then
    return vim.health.info("`cmd` is a function, so it is not checked.")
  elseif vim.fn.executable(command[1]) == 0 then
    return vim.health.error(("Cannot run `%s`."):format(command[1]), require("slotwise.project").INSTALL_ADVICE)
  end
  local probe = vim.tbl_map(function(word)
    return word == "server" and "--version" or word
  end, command)
  local result = vim.system(probe, { text = true, timeout = PATIENCE_MS }):wait()
  if result.code == 0 then
    vim.health.ok(("%s: %s"):format(vim.trim(result.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(("`%s` failed: %s"):format(table.concat(probe, " "), result.stderr))
  end
end

local function check_parser(language)
  local outcome
  parsers.load(language, function(result)
    outcome = result
  end)
  vim.wait(PATIENCE_MS, function()
    return outcome ~= nil
  end)
  if outcome == true then
    vim.health.ok(("The `%s` parser is loaded."):format(language))
  else
    vim.health.warn(
      ("The `%s` parser is missing, so the text objects for slots do not work."):format(language),
      outcome
    )
  end
end

function M.check()
  vim.health.start("Server")
  check_program()
  for _, client in ipairs(vim.lsp.get_clients({ name = "slotwise" })) do
    vim.health.info("Running for " .. (client.root_dir or "single files"))
  end
  vim.health.start("Tree-sitter")
  for language in vim.spairs(parsers.FOLDERS) do
    check_parser(language)
  end
end

return M
