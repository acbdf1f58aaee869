"""A bare editor that talks to a real server over its standard input and output, and adds little time of its own."""

import os
import subprocess
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

Message = dict[str, Any]


class Editor:
    def __init__(self, folder: Path, options: Message | None = None, capabilities: Message | None = None) -> None:
        command = [sys.executable, "-m", "slotwise", "server"]
        environment = os.environ | {"SLOTWISE_CACHE": str(folder / ".cache")}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self._ids, self._versions = count(), count(1)
        self.version = 0
        start = {"rootUri": folder.as_uri(), "capabilities": capabilities or {}, "initializationOptions": options}
        self.request("initialize", start | {"processId": None})
        self.notify("initialized", {})

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def gigabytes(self, *, peak: bool = True) -> float:
        """Of the server alone, on Linux."""
        field = "VmHWM:" if peak else "VmRSS:"
        status = Path(f"/proc/{self.process.pid}/status")
        return int(status.read_text().split(field)[1].split()[0]) * 1024 / 1e9 if status.exists() else float("nan")

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: object) -> Any:
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": params})
        answer = self.wait_for(lambda message: message.get("id") == number and "method" not in message)
        if "error" in answer:
            raise RuntimeError(answer["error"]["message"])
        return answer["result"]

    def command(self, name: str, **argument: object) -> Any:
        return self.request("workspace/executeCommand", {"command": f"slotwise.{name}", "arguments": [argument]})

    def open(self, path: Path) -> None:
        text, self.version = path.read_text("utf-8"), next(self._versions)
        document = {"uri": path.as_uri(), "languageId": path.suffix[1:], "version": self.version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def type(self, path: Path, line: int, column: int, text: str, replaced: int = 0) -> None:
        self.version = next(self._versions)
        where = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + replaced}}
        document = {"uri": path.as_uri(), "version": self.version}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"range": where, "text": text}]}
        )

    def diagnostics(self) -> list[Message]:
        """Wait for those of the latest version that was sent."""

        def is_fresh(message: Message) -> bool:
            published = message.get("method") == "textDocument/publishDiagnostics"
            return published and message["params"].get("version") == self.version

        return list(self.wait_for(is_fresh)["params"]["diagnostics"])

    def wait_for(self, wanted: Callable[[Message], bool]) -> Message:
        stream = self.process.stdout
        assert stream
        while True:
            length = int(stream.readline().partition(b":")[2])
            while stream.readline().strip():
                pass
            message: Message = msgspec.json.decode(stream.read(length))
            if wanted(message):
                return message

    def _send(self, message: Message) -> None:
        assert self.process.stdin
        body = msgspec.json.encode({"jsonrpc": "2.0"} | message)
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
