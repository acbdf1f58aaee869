-- The tree-sitter parsers, compiled on first use from the C in grammar/, and their queries, read from there.

local M = {}

M.FOLDERS = { nlu = "corpus", nluq = "query" }

local this_file = vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2))
local GRAMMARS = vim.fs.normalize(vim.fs.joinpath(this_file, "../../../../grammar"))

--- By language: true, or why the parser could not be loaded.
local outcomes = {}
local waiting = {}

local function path_in(language, name)
  return vim.fs.joinpath(GRAMMARS, M.FOLDERS[language], name)
end

local function read(path)
  return table.concat(vim.fn.readfile(path), "\n")
end

local function compiler()
  return vim.iter({ vim.env.CC or "cc", "gcc", "clang" }):find(function(name)
    return vim.fn.executable(name) == 1
  end)
end

local function register(language, library)
  assert(vim.treesitter.language.add(language, { path = library }))
  for _, name in ipairs({ "highlights", "textobjects" }) do
    -- The first line keeps a user's own queries on 'runtimepath' in effect.
    vim.treesitter.query.set(language, name, "; extends\n" .. read(path_in(language, "queries/" .. name .. ".scm")))
  end
end

local function finish(language, outcome)
  outcomes[language] = outcome
  for _, callback in ipairs(waiting[language]) do
    callback(outcome)
  end
end

local function build(language)
  local source = path_in(language, "src/parser.c")
  if not vim.uv.fs_stat(source) then
    return finish(language, source .. " is missing. Install the whole repository, not only its neovim/ folder.")
  end
  -- Named after its source, so that an update of the plugin builds it again.
  local name = ("%s-%s.so"):format(language, vim.fn.sha256(read(source)):sub(1, 16))
  local library = vim.fs.joinpath(vim.fn.stdpath("cache"), "slotwise", name)
  local function load()
    local loaded, failure = pcall(register, language, library)
    finish(language, loaded or failure)
  end
  if vim.uv.fs_stat(library) then
    return load()
  end
  if not compiler() then
    return finish(language, "There is no C compiler. Install cc, gcc or clang, or set $CC.")
  end
  vim.fn.mkdir(vim.fs.dirname(library), "p")
  -- Another Neovim must never load half a file.
  local unfinished = library .. "." .. vim.fn.getpid()
  local command = { compiler(), "-shared", "-fPIC", "-O2", "-I", vim.fs.dirname(source), source, "-o", unfinished }
  vim.system(
    command,
    { text = true },
    vim.schedule_wrap(function(result)
      if result.code ~= 0 then
        return finish(language, "The compiler failed: " .. result.stderr)
      end
      vim.uv.fs_rename(unfinished, library)
      load()
    end)
  )
end

--- Calls back with true once the language's parser is loaded, or with the reason why it cannot be.
function M.load(language, callback)
  if outcomes[language] then
    callback(outcomes[language])
  elseif waiting[language] then
    table.insert(waiting[language], callback)
  else
    waiting[language] = { callback }
    build(language)
  end
end

return M
