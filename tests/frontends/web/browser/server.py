"""What `supremacy serve` runs, in threads of this process. test_serving.py runs the command."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import NamedTuple
from unittest import mock

import uvicorn

from ledger import Ledger
from ledger.frontends.opening import open_for_server
from ledger.frontends.web.access import Site
from ledger.frontends.web.app import create_app
from ledger.frontends.web.costly_reads import CostlyReads
from ledger.frontends.web.server import listen, local_url
from ledger.service import workers
from ledger.service.access import links
from ledger.service.scheduler import ServerScheduler


class Server(NamedTuple):
    url: str
    database: str
    ledger: Ledger

    def link(self, game, role):
        return links.game_link(self.url, game, role, links.token_for(self.ledger.store, game, role))


class _ThreadWorkers(ThreadPoolExecutor):
    """Jobs, results and errors must still be fit to cross between processes."""

    def submit(self, _lane, *call):
        def copied(value):
            return pickle.loads(pickle.dumps(value))

        return super().submit(lambda: copied(workers._run(*copied(call))))


def _attend(scheduler, stopping):
    while not stopping.wait(0.1):
        for attended in scheduler.run():
            if attended.error:
                raise attended.error


@contextmanager
def serving(database):
    with (
        Ledger.open(database) as ledger,
        open_for_server(database) as served,
        listen("127.0.0.1", 0) as listener,
        mock.patch.object(workers, "_shared", served),
        _ThreadWorkers() as pool,
        ThreadPoolExecutor() as threads,
    ):
        url, scheduler, stopping = local_url(listener), ServerScheduler(served), Event()
        links.record_server(ledger.store, url, public=False)
        site = Site(
            served, url, arrivals=scheduler.arrivals, reads=CostlyReads(pool), page_workers=pool
        )
        app = create_app(site)
        options = {"log_config": None, "lifespan": "off", "ws": "none", "timeout_keep_alive": 30}
        web = uvicorn.Server(uvicorn.Config(app, **options))
        jobs = [threads.submit(web.run, [listener]), threads.submit(_attend, scheduler, stopping)]
        try:
            yield Server(url, database, ledger)
        finally:
            web.should_exit = web.force_exit = True
            stopping.set()
            for job in jobs:
                job.result()
            scheduler.stop()
