"""A loopback relay to the tests' PostgreSQL server, which can be made to go away."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.server = server
        self.mend()

    def mend(self):
        self.cut_at(lambda number, request: False)

    def cut_at(self, is_last, delivered=False):
        """Go away at a client's request. One that is `delivered` is done, but never answered."""
        self.is_last, self.delivered = is_last, delivered
        self.requests, self.is_down = 0, False

    def url(self, database):
        where = f"host=127.0.0.1&hostaddr=127.0.0.1&port={self.server_address[1]}"
        return f"{database}?{where}&sslmode=disable&gssencmode=disable"


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        if not self.server.is_down:
            with suppress(OSError), socket.create_connection(self.server.server) as server:
                for end in (server, self.request):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while self._pass_on(self.request, server):
                    pass

    def _pass_on(self, client, server):
        proxy = self.server
        if server in select.select([client, server], [], [])[0]:
            client.sendall(reply := server.recv(65536))
            return bool(reply)
        request = client.recv(65536)
        proxy.requests += 1
        proxy.is_down = proxy.is_down or proxy.is_last(proxy.requests, request)
        if not proxy.is_down or proxy.delivered:
            server.sendall(request)
        if proxy.is_down and proxy.delivered:
            server.settimeout(1)  # Half a request gets no answer.
            server.recv(65536)
        return bool(request) and not proxy.is_down


@contextmanager
def running_proxy(host, port):
    with Proxy((host, port)) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
