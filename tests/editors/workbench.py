"""Drives a real VS Code workbench: code-server, in Chromium, with the packaged extension installed."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.editors.support import PATIENCE_SECONDS, REPOSITORY, environment, eventually, missing, program
from tests.support import write

USER_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
CHROMIUM_FLAGS = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def code_server(home):
    """Its command line. The launcher in conda-forge's package would take any Node from PATH, and splits arguments."""
    prefix = Path(os.environ.get("SLOTWISE_CODE_SERVER") or Path(program("code-server")).parents[1])
    entry = prefix / "share/code-server/out/node/entry.js"
    if not entry.is_file():
        missing(f"conda-forge's code-server is not in {prefix}")
    return [prefix / "bin/node", entry, "--extensions-dir", home / "extensions"]


def install_extension(home):
    command = code_server(home)
    client = REPOSITORY / "vscode-client"
    if not (client / "node_modules").is_dir():
        missing("run `npm ci` in vscode-client")
    subprocess.run([program("npm"), "run", "package"], cwd=client, check=True)
    subprocess.run([*command, "--install-extension", client / "slotwise.vsix"], env=environment(home), check=True)


@contextmanager
def open_browser():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=CHROMIUM_FLAGS)


@contextmanager
def open_workbench(browser, folder, home, *, trusted=True, server=True):
    user_data = folder.with_suffix(".user")
    write(user_data, {"User/settings.json": json.dumps(USER_SETTINGS), "Machine/settings.json": "{}"})
    flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"]
    flags += ["--user-data-dir", user_data, *(["--disable-workspace-trust"] if trusted else [])]
    variables = {**environment(home, server=server), "EXTENSIONS_GALLERY": "{}", "SHELL": "/bin/true"}
    log = user_data / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen([*code_server(home), *flags], env=variables, stdout=output, start_new_session=True)
    try:
        address = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))[0]
        with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
            page.set_default_timeout(PATIENCE_SECONDS * 1000)
            page.goto(f"{address}?folder={folder}")
            page.locator(".explorer-item").first.wait_for()
            yield Workbench(page, user_data / "Machine/settings.json")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Workbench:
    def __init__(self, page, settings_path):
        self.page, self.settings_path = page, settings_path
        self.press, self.type = page.keyboard.press, page.keyboard.type
        self.editor = page.locator(".editor-group-container.active .editor-instance > .monaco-editor")
        self.box = page.locator(".quick-input-widget")
        self.choices = self.box.locator(".monaco-list-row")
        self.status = page.locator("[id='slotwise.slotwise.status']")
        self.notifications = page.locator(".notifications-toasts")

    def configure(self, settings):
        self.settings_path.write_text(json.dumps(settings))

    def fill_box(self, text):
        self.box.locator("input[type=text]").fill(text)

    def choose(self, text):
        self.choices.filter(has_text=text).first.click()

    def run(self, command):
        self.press("F1")
        self.fill_box(f">{command}")
        self.choices.get_by_text(command, exact=True).first.click()

    def open(self, path):
        self.press("Control+P")
        self.fill_box(path)
        self.choose(Path(path).name)
        expect(self.editor).to_have_attribute("data-uri", re.compile(f"{re.escape(path)}$"))

    def go_to(self, line, column):
        self.press("Control+G")
        self.fill_box(f":{line}:{column}")
        expect(self.choices.first).to_contain_text(f"line {line}")
        self.press("Enter")
        self.expect_cursor(f"Ln {line}, Col {column}")

    def expect_cursor(self, place):
        expect(self.page.locator("[id='status.editor.selection']")).to_contain_text(place)

    def line(self, text):
        return self.editor.locator(".view-line").filter(has_text=text.strip())

    def hover(self):
        self.press("Control+K")
        self.press("Control+I")
        return self.editor.locator(".monaco-hover:visible")

    def show_code_actions(self, key):
        """VS Code asks for the light bulb's actions 250 ms after the cursor moves, and gives no sign before that.

        That request cancels a menu's earlier one, or discards the commands of a menu that is already open.
        """
        self.page.wait_for_timeout(500)
        self.press(key)
        self.page.locator(".action-widget .monaco-list-row.action").first.wait_for()

    def expect_results(self, query):
        """The view takes the focus last, which would close a box that was opened too soon."""
        expect(self.page.locator(".pane:focus-within", has_text="Query Results")).to_contain_text(query)

    def rows(self, view):
        return self.page.get_by_role("tree", name=view).get_by_role("treeitem")
