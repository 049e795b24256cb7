"""The background process that serves Neo4j Browser's files from their jar, and signs one tab in.

It reads its orders from standard input, so that no secret is on a command line, and prints its
port. The ticket in the user's URL is good for one exchange, against a key that lives in that tab.
"""

import json
import mimetypes
import os
import secrets
import sys
import threading
import time
import zipfile
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from socketserver import TCPServer
from typing import Any

import psutil

from petrilens.kb.server.home import HOST

_MAX_KEY_BYTES = 200


class _Host(ThreadingHTTPServer):
    allow_reuse_address = False  # On Windows that would let another program share the port.

    def __init__(self, orders: dict[str, Any]) -> None:
        super().__init__((HOST, 0), _Handler)
        self.orders = orders
        self.jar = zipfile.ZipFile(orders["jar"])
        self.last_use = time.monotonic()
        self._ticket: bytes | None = orders["ticket"].encode()
        self._key = secrets.token_urlsafe(24)
        self._redeeming = threading.Lock()

    def server_bind(self) -> None:
        """Without HTTPServer's look-up of the host's name, which can stall on macOS."""
        TCPServer.server_bind(self)
        self.server_port = self.server_address[1]

    def file(self, name: str) -> bytes:
        if name == "start.js":
            return (files("petrilens.kb.server") / "browser_start.js").read_bytes()
        data = self.jar.read(f"browser/{name}")
        if name == "index.html":  # Browser's own scripts wait for ours.
            data = data.replace(b"<script src=", b"<script data-src=")
            return data.replace(b"</body>", b'<script src="start.js"></script></body>')
        return data

    def sign_in(self, offered: bytes) -> dict[str, Any] | None:
        with self._redeeming:
            if self._ticket and secrets.compare_digest(offered, self._ticket):
                self._ticket = None
            elif not secrets.compare_digest(offered, self._key.encode()):
                return None
        return {"key": self._key, **self.orders["page"]}

    def is_needed(self) -> bool:
        database = self.orders["database_pid"]
        is_idle = time.monotonic() - self.last_use > self.orders["idle_seconds"]
        return not is_idle and (database is None or psutil.pid_exists(database))


class _Handler(BaseHTTPRequestHandler):
    server: _Host
    timeout = 30

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        # Not `mimetypes` alone: the registry of some Windows machines calls scripts plain text.
        kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
        try:
            self._answer(self.server.file(name), kind or "application/octet-stream")
        except KeyError:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        offered = self.rfile.read(min(int(length), _MAX_KEY_BYTES)) if length.isdecimal() else b""
        if self._is_ours() and (answer := self.server.sign_in(offered)):
            self._answer(json.dumps(answer).encode(), "application/json")
        else:
            self.send_error(HTTPStatus.FORBIDDEN)

    def log_message(self, format: str, *args: Any) -> None:
        """Nobody reads this process's output."""

    def _is_ours(self) -> bool:
        host = f"{HOST}:{self.server.server_port}"
        origin = self.headers.get("Origin", f"http://{host}")
        return self.headers.get("Host") == host and origin == f"http://{host}"

    def _answer(self, body: bytes, kind: str) -> None:
        if not self._is_ours():
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        self.server.last_use = time.monotonic()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", self.server.orders["policy"])
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    with _Host(json.loads(sys.stdin.buffer.readline())) as host:
        print(host.server_port, flush=True)
        with open(os.devnull, "w") as sys.stderr:  # noqa: PTH123 - the pipe closes with the command
            host.timeout = 1
            while host.is_needed():
                host.handle_request()


if __name__ == "__main__":
    main()
