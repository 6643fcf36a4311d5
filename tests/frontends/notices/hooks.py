"""A webhook on loopback. Its paths say how it behaves."""

import json
import socket
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PUBLIC_ADDRESS = "93.184.216.34"
"""Only a stubbed resolver ever gives it, and nothing connects to it."""


def resolve_to(monkeypatch, *addresses):
    """In this process, every name that Apprise's URLs hold has these addresses."""

    def look_up(*_, **__):
        if not addresses:
            raise socket.gaierror
        return [(0, 0, 0, "", (address, 0)) for address in addresses]

    stub = type("socket", (), {"getaddrinfo": look_up, "SOCK_STREAM": socket.SOCK_STREAM})
    monkeypatch.setattr("ledger.frontends.notices.urls.socket", stub)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        name = self.path.strip("/")
        self.server.got[name].append(
            json.loads(self.rfile.read(int(self.headers["content-length"])))
        )
        self.send_response(self.server.statuses.get(name, 200))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        with suppress(OSError):
            while name == "slow" and not self.server.closing.wait(0.05):
                self.wfile.write(b".")

    def log_message(self, *_):
        pass


class Hooks(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.got, self.statuses, self.closing = defaultdict(list), {}, threading.Event()

    def url(self, name, host="127.0.0.1"):
        return f"json://{host}:{self.server_port}/{name}"

    def take(self):
        """The text that each path has been sent since the last look."""
        got, self.got = self.got, defaultdict(list)
        return {name: "\n".join(each["message"] for each in got[name]) for name in got}


@contextmanager
def listening():
    with Hooks() as hooks:
        threading.Thread(target=hooks.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hooks
        finally:
            hooks.closing.set()
            hooks.shutdown()
