-- What each server last said of its corpora and its model.

local M = {}

local MODEL = {
  ["too-small"] = ", too few to train a model",
  training = ", training",
  ready = ", model ready",
  failed = ", model failed",
}

local by_client = {}

function M.update(client_id, status)
  local audit = status.audit
  if audit.state ~= "running" and vim.tbl_get(by_client, client_id, "audit", "state") == "running" then
    require("slotwise.server").notify(audit.message .. (audit.remaining > 0 and " See :Slotwise review." or ""))
  end
  by_client[client_id] = status
  vim.api.nvim_exec_autocmds("User", { pattern = "SlotwiseStatus", data = status, modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

function M.counted(count, noun)
  local grouped = tostring(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")
  return ("%s %s%s"):format(grouped, noun, count == 1 and "" or "s")
end

function M.summary()
  local client = vim.lsp.get_clients({ name = "slotwise", bufnr = 0 })[1]
  local status = client and by_client[client.id]
  if not status then
    return ""
  elseif status.loading then
    return "loading"
  end
  local auditing = status.audit.state == "running" and ", auditing" or ""
  return M.counted(status.samples, "sample") .. (MODEL[status.model.state] or "") .. auditing
end

function M.describe(status)
  local findings = status.findings
  return ("%s; %s, %s, %s. Model: %s. %s"):format(
    M.counted(status.samples, "sample"),
    M.counted(findings.error, "error"),
    M.counted(findings.warning, "warning"),
    M.counted(findings.info + findings.hint, "note"),
    status.model.state,
    status.model.message
  )
end

return M
