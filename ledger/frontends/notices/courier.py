"""Calls Apprise, in a process of its own, so that no URL can hold up or bloat the referee's.

It is run as a script: messages come as JSON on standard input, and a line for each goes out.
"""

import ipaddress
import logging
import os
import re
import socket
import sys
import threading
import time
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    from apprise import NotifyBase

NOT_PUBLIC = "It does not lead to a public address on the internet."
_MOST_CHUNKS = 200  # Of an answer. Each has 10 kB.
_STATUS = re.compile(r"error=([1-5][0-9][0-9])\b")


class Message(Struct, frozen=True):
    id: str
    url: str
    title: str
    body: str


class Batch(Struct, frozen=True):
    messages: list[Message]
    seconds: float
    trusted: bool


class Outcome(Struct, frozen=True):
    id: str
    error: str
    """In our own words, since those of Apprise may quote the URL."""


def is_public(address: str) -> bool:
    """This machine may have a public address too. Only its own addresses can be bound."""
    from apprise.utils.http import is_public_ip_address

    if not is_public_ip_address(address):  # type: ignore[no-untyped-call]
        return False
    family = socket.AF_INET if ipaddress.ip_address(address).version == 4 else socket.AF_INET6
    try:
        with socket.socket(family) as probe:
            probe.bind((address, 0))
    except OSError:
        return True
    return False


def service_for(url: str) -> "NotifyBase | None":
    """With no storage path, Apprise writes no file. A redirected POST would lose its message."""
    from apprise import Apprise, AppriseAsset

    asset = AppriseAsset(app_id="Supremacy", app_desc="Supremacy referee", http_redirects=False)
    return Apprise.instantiate(url, asset=asset)


class _Attempt(threading.local):
    error = "It cannot be reached, or has refused the notice."


_attempt = _Attempt()


class _StatusWatcher(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if found := _STATUS.search(record.getMessage()):
            _attempt.error = f"It answered with HTTP status {found[1]}."


def _refuse_private_connections(event: str, arguments: tuple[Any, ...]) -> None:
    """It sees the very address that is dialled, so no redirect or second DNS answer gets by."""
    if event == "socket.connect":
        address = arguments[1]
        if not (isinstance(address, tuple) and is_public(address[0])):
            _attempt.error = NOT_PUBLIC
            raise PermissionError(NOT_PUBLIC)


def _limit_answers() -> None:
    """Apprise reads each answer whole, however long it is."""
    from requests import Response

    read = Response.iter_content

    def read_some(*arguments: Any, **options: Any) -> Iterator[bytes]:
        return islice(read(*arguments, **options), _MOST_CHUNKS)

    Response.iter_content = read_some  # type: ignore[method-assign]


def _send(message: Message, service: "NotifyBase | None") -> None:
    try:
        is_sent = service and service.notify(message.body, message.title, body_format="text")
    except Exception:
        is_sent = False
    outcome = Outcome(message.id, "" if is_sent else _attempt.error)
    os.write(sys.stdout.fileno(), b"\n" + msgspec.json.encode(outcome) + b"\n")


def _main() -> None:
    batch = msgspec.json.decode(sys.stdin.buffer.read(), type=Batch)
    services = [service_for(message.url) for message in batch.messages]
    logging.getLogger("apprise").addHandler(_StatusWatcher())
    _limit_answers()
    if not batch.trusted:
        sys.addaudithook(_refuse_private_connections)
    jobs = zip(batch.messages, services, strict=True)
    threads = [threading.Thread(target=_send, args=job, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    end = time.monotonic() + batch.seconds
    for thread in threads:
        thread.join(max(0, end - time.monotonic()))
    os._exit(0)  # Whatever still trickles in is cut off.


if __name__ == "__main__":
    _main()
