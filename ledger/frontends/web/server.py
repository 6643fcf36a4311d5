"""Running the application on uvicorn, beside its background jobs."""

import gc
import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import msgspec
import uvicorn
from litestar.types import ASGIApp

from ledger.frontends.notices.sending import Notifier
from ledger.frontends.opening import open_for_server
from ledger.frontends.web.access import Site
from ledger.frontends.web.app import create_app
from ledger.frontends.web.costly_reads import CostlyReads
from ledger.frontends.web.errors import log_failure
from ledger.service.clock.timing import Timing
from ledger.service.commands import Ledger
from ledger.service.scheduler import Attended, ServerScheduler
from ledger.service.workers import Workers
from ledger.util.errors import LedgerError

_PROCESSES = 2
"""Each for the page, the bots and the costly reads. One starts when it is first needed."""
_NICEST = 19
_TICK, _NOTICE_TICK = 0.25, 1.0
_WORKER_VARIABLE = "SUPREMACY_WORKER"
_SHUTDOWN_SECONDS = 10
_OPTIONS: dict[str, Any] = {
    "access_log": False,
    "log_level": "warning",
    "server_header": False,
    "ws": "none",
    "lifespan": "on",
    "timeout_keep_alive": 30,
    "timeout_graceful_shutdown": _SHUTDOWN_SECONDS,
}


class Job(NamedTuple):
    name: str
    run: Callable[[], None]
    pause: float
    """Seconds between its runs."""


class Server:
    """The site, the one scheduler, and the processes that do the slow work of both."""

    def __init__(self, database: str, url: str, timing: Timing, *, only: str = "") -> None:
        _log_to_stderr()
        self._database = database
        self.site, self._workers = _open_site(database, url, timing)
        self.scheduler = ServerScheduler(self.site.ledger, timing, only=only)
        self.site.arrivals = self.scheduler.arrivals
        self._notifier = Notifier(self.site.ledger, timing)

    def run(self, listener: socket.socket, jobs: Sequence[Job] = (), processes: int = 1) -> None:
        """Until it is interrupted. With several processes, this one restarts any that dies."""
        scheduler, site = self.scheduler, self.site
        try:
            # Lost time is given back first, so that no request finds a deadline wrongly gone.
            _log_errors(scheduler.keep_time())
            notices = Job("Sending notices", self._notify, _NOTICE_TICK)
            with _running([Job("Resolving rounds", self._tick, _TICK), notices, *jobs]):
                if processes == 1:
                    uvicorn.Server(uvicorn.Config(_prepared(site), **_OPTIONS)).run([listener])
                    return
                settings = msgspec.json.encode([self._database, site.url, site.timing])
                os.environ[_WORKER_VARIABLE] = settings.decode()
                factory, fd = f"{__name__}:{worker_app.__name__}", listener.fileno()
                uvicorn.run(factory, factory=True, fd=fd, workers=processes, **_OPTIONS)
        finally:
            for workers in self._workers:
                workers.close()
            with closing(site.ledger), suppress(LedgerError):
                scheduler.stop()

    def _tick(self) -> None:
        _log_errors(self.scheduler.run())

    def _notify(self) -> None:
        self._notifier.run()
        for problem in self._notifier.problems():
            logging.getLogger(__name__).warning("%s", problem)


def _open_site(database: str, url: str, timing: Timing) -> tuple[Site, list[Workers[Any]]]:
    opener = partial(open_for_server, database)
    ledger, pages = opener(), Workers(opener, _PROCESSES)
    bots, reads = (Workers(opener, _PROCESSES, _NICEST) for _ in range(2))
    ledger.bot_workers = bots
    site = Site(ledger, url, timing, reads=CostlyReads(reads), page_workers=pages)
    return site, [pages, bots, reads]


def warm_up(_: Ledger) -> None:
    """To run it, a worker must import all that the routes need."""


def _log_errors(attended: Iterator[Attended]) -> None:
    for each in attended:
        if each.error:
            log_failure(each.game, each.error)


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        reason = os.strerror(code) if (code := getattr(error, "errno", 0) or 0) > 0 else error
        raise LedgerError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another with --host or --port."
        ) from None
    # asyncio sets this only on sockets of its own making. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def worker_app() -> ASGIApp:
    _log_to_stderr()
    settings = msgspec.json.decode(os.environ[_WORKER_VARIABLE], type=tuple[str, str, Timing])
    return _prepared(_open_site(*settings)[0])


def _prepared(site: Site) -> ASGIApp:
    if site.page_workers:  # Only a process that answers requests needs one ready.
        site.page_workers.submit("", warm_up)
    app = create_app(site)
    gc.freeze()  # Else a request now and then waits for a sweep of every imported module.
    return app


def _log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING)


@contextmanager
def _running(jobs: Sequence[Job]) -> Iterator[None]:
    stopping = threading.Event()
    threads = [threading.Thread(target=_repeat, args=(job, stopping), daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join(_SHUTDOWN_SECONDS)


def _repeat(job: Job, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            job.run()
        except Exception as error:
            log_failure(job.name, error)
            stopping.wait(max(job.pause, 5))
        stopping.wait(job.pause)
