"""How each URL that gets notices is faring."""

from ledger.service.office.notice_targets import ListedTarget
from ledger.util.deadlines import spell_deadline


def health(target: ListedTarget) -> str:
    if target.error:
        sequel = (
            "It will be tried again." if target.waiting else "It is tried with the next notice."
        )
        return f"Failing. {target.error} {sequel}"
    if target.waiting:
        return "A notice waits to be sent."
    if target.sent_at:
        return (
            f"Working. The last notice went on {spell_deadline(target.sent_at.isoformat(), 'UTC')}."
        )
    return "Nothing has been sent yet."
