"""A language server on standard input and output, as an editor sees it."""

import json
import pathlib
import subprocess
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]


class Client:
    def __init__(self, program: str, folder: pathlib.Path, capabilities: Message) -> None:
        self.process = subprocess.Popen([program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0
        self.request("initialize", {"processId": None, "rootUri": folder.as_uri(), "capabilities": capabilities})
        self.send(method="initialized", params={})

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, is_wanted: Callable[[Message], bool]) -> Message:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(length))
            if "id" in message and "method" in message:
                self.send(id=message["id"], result=None)
            if is_wanted(message):
                return message

    def request(self, method: str, params: Message) -> Any:
        """The result, or the error's message."""
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        response = self.wait(lambda message: message.get("id") == self.last_id and "method" not in message)
        return response["error"]["message"] if "error" in response else response["result"]
