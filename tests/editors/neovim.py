"""Drives a real, headless Neovim that has the plugin and nothing else."""

from contextlib import suppress

import pynvim

from tests.editors.support import REPOSITORY, environment, eventually, program

# Prompts would block a Neovim with no screen, so they are recorded and answered from `_G.answer`.
INIT = """
vim.opt.runtimepath:append(%r)
_G.notices = {}
vim.notify = function(message) table.insert(_G.notices, message) end
vim.ui.input = function(_, reply) reply(_G.typed) end
vim.ui.select = function(items, options, reply)
  _G.offered = vim.tbl_map(options.format_item, items)
  local at = vim.iter(ipairs(_G.offered)):find(function(_, title) return title:find(_G.answer) end)
  reply(items[at], at)
end
"""
NO_MODEL = "vim.lsp.config('slotwise', { settings = { slotwise = { suggestions = false } } })"


class Neovim:
    def __init__(self, folder, home, file, init="", **variables):
        script = folder.with_suffix(".lua")
        script.write_text(INIT % str(REPOSITORY / "neovim") + init)
        settings = [f"{name}={value}" for name, value in {**environment(home), **variables}.items()]
        nvim = [program("nvim"), "--embed", "--headless", "-n", "-i", "NONE", "-u", str(script)]
        self.api = pynvim.attach("child", argv=["env", "-i", "-C", str(folder), *settings, *nvim, file])
        self.command = self.api.command

    def close(self):
        with suppress(EOFError):
            self.api.quit()
        self.api.close()

    def lua(self, expression, *arguments):
        return self.api.exec_lua(f"return {expression}", *arguments)

    def until(self, expression, holds=bool):
        return eventually(lambda: self.lua(expression), holds)

    def keys(self, keys):
        self.api.feedkeys(self.api.replace_termcodes(keys), "mtx", False)

    def answer(self, choice, typed=None):
        """Choose the first item that fits a Lua pattern in the next menu, and type into the next prompt."""
        self.api.exec_lua("_G.answer, _G.typed = ...", choice, typed)

    def until_served(self):
        self.until("require('slotwise').status()", lambda status: "sample" in status)

    def until_line(self, number, text):
        self.until(f"vim.fn.getline({number})", lambda line: line == text)

    def until_notice(self, part):
        self.until("table.concat(_G.notices, '\\n')", lambda notices: part in notices)

    def until_warnings(self, line, holds=bool):
        return self.until(f"vim.diagnostic.get(0, {{ lnum = {line - 1}, severity = 'WARN' }})", holds)

    def until_quickfix(self, query):
        self.until("vim.fn.getqflist({ title = true }).title", lambda title: title.startswith(query))
        return self.lua("vim.fn.getqflist()")

    def read_float(self):
        """Wait for a floating window, close it, and return its text."""
        (window,) = eventually(lambda: [window for window in self.api.windows if window.api.get_config()["relative"]])
        text = "\n".join(window.buffer[:])
        window.api.close(True)
        return text

    def captures(self, line, word):
        column = self.api.current.buffer[line - 1].encode().index(word.encode())
        return [found["capture"] for found in self.lua("vim.treesitter.get_captures_at_pos(0, ...)", line - 1, column)]

    def until_highlighted(self):
        self.until("vim.treesitter.highlighter.active[vim.fn.bufnr()] ~= nil")
        self.lua("#vim.treesitter.get_parser():parse()")
