-- Which program serves which buffers, from which folder.

local M = {}

M.INSTALL_ADVICE = "Run `pip install .` in the Slotwise repository, then activate that environment, "
  .. "put `slotwise` on PATH, or set `cmd` (see :help slotwise-server)."

local PROJECT_FILES = { "slotwise.toml", "domain.yml", "domain.yaml" }
local CORPUS_NAME = vim.regex([[\v\c\.(nluq?|bio|bioes|conllu?|iob2?|lu)$|/seq\.(in|out)$]])
local CORPUS_HEAD =
  vim.regex([[\v\c<(intents?|utt|utterances?|entities|slots|ner_tags)["':,;\t]|^"?text"?[,;\t]|(^|\s)B-\w]])
local HEAD_LINES = 60

--- The program in the active Python environment, or else on PATH. Never one that a project's folder merely holds.
function M.program()
  for _, variable in ipairs({ "VIRTUAL_ENV", "CONDA_PREFIX" }) do
    local scripts = vim.fn.has("win32") == 1 and "Scripts" or "bin"
    local program = vim.env[variable] and vim.fs.joinpath(vim.env[variable], scripts, "slotwise")
    if program and vim.fn.executable(program) == 1 then
      return program
    end
  end
  return "slotwise"
end

--- Whether a buffer is reason to start the server, which then decides what is a corpus.
local function may_be_corpus(buffer)
  if vim.bo[buffer].filetype:match("^nluq?$") or CORPUS_NAME:match_str(vim.api.nvim_buf_get_name(buffer)) then
    return true
  end
  for line = 0, math.min(HEAD_LINES, vim.api.nvim_buf_line_count(buffer)) - 1 do
    if CORPUS_HEAD:match_line(buffer, line) then
      return true
    end
  end
  return vim.fs.root(buffer, "slotwise.toml") ~= nil
end

--- The server reads all that is under a root, so the home folder and those above it are never one.
local function root_of(path)
  local working = vim.fn.getcwd()
  local candidates = {
    vim.fs.root(path, PROJECT_FILES) or false,
    vim.fs.root(path, ".git") or false,
    vim.fs.relpath(working, path) and working or false,
    vim.fs.dirname(path),
  }
  return vim.iter(candidates):find(function(folder)
    return folder and not vim.fs.relpath(folder, vim.fs.normalize("~"))
  end)
end

function M.find_root(buffer, on_root)
  -- Buffers with no name all have the same URI, so an edit could not find its way back to one.
  local path = vim.api.nvim_buf_get_name(buffer)
  if path ~= "" and (vim.b[buffer].slotwise_wanted or may_be_corpus(buffer)) then
    on_root(root_of(path))
  end
end

return M
