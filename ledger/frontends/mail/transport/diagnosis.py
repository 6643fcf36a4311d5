"""Check the mail settings step by step, without sending or reading any mail."""

import tempfile
from pathlib import Path

from msgspec import Struct

from ledger.frontends.mail.account.settings import Settings
from ledger.frontends.mail.transport.connection import LoginFailed, OnStep, Unavailable
from ledger.frontends.mail.transport.imap import open_mailbox
from ledger.frontends.mail.transport.smtp import check_smtp


class Step(Struct, frozen=True, omit_defaults=True):
    ok: bool
    message: str
    login_failed: bool = False

    def __str__(self) -> str:
        return f"{'ok    ' if self.ok else 'FAILED'} {self.message}"


def check_settings(settings: Settings) -> list[Step]:
    """What worked, for incoming and then outgoing mail, each as far as its first fault."""
    steps: list[Step] = []
    for check in (_check_incoming, _check_outgoing):
        try:
            check(settings, lambda message: steps.append(Step(True, message)))
        except Unavailable as error:
            steps.append(Step(False, str(error), isinstance(error, LoginFailed)))
    return steps


def _check_incoming(settings: Settings, passed: OnStep) -> None:
    if settings.imap is None:
        passed("There is no [imap] server, so mail comes in only through `mail receive`.")
        return
    with open_mailbox(settings.imap, passed):
        pass


def _check_outgoing(settings: Settings, passed: OnStep) -> None:
    if settings.smtp is not None:
        check_smtp(settings.smtp, settings.address, passed)
        return
    folder = Path(settings.outbox).absolute()
    try:
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise Unavailable(f"`outbox` {folder} cannot be written: {error.strerror}.") from None
    passed(f"There is no [smtp] server, so outgoing mail is written to {folder}.")
