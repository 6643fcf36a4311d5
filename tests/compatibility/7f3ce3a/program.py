"""A user's program, written against docs/api.md of release 7f3ce3a. Never edit it.

It prints, as JSON, facts that do not depend on the dice or on the wording.
"""

import json
import sys

from ledger import Event, Ledger, LedgerError, NotFound, NotReady, Receipt, State, Status
from projections import careers, describe, valuations

POSITION = {
    "turn": 2,
    "forces": {"Alaska": {"usa": {"armies": 3}}, "Russia": {"ussr": {"armies": 2}}},
}


def refusal(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except LedgerError as error:
        return next((k.__name__ for k in (NotFound, NotReady) if isinstance(error, k)), "refused")
    return None


def fields(value, names):
    return {name: getattr(value, name) for name in names.split()}


def main(database, **preset):
    """`preset="printed"` is the changelog's step for a program that relied on the old default."""
    facts = {}
    with Ledger.open(database, create=True) as ledger:
        keys = ledger.create_game(
            "winter",
            {"usa": "ann@example.org", "ussr": None},
            expansions="none",
            rules={**preset, "money": {"interest_percent": 10}},
            position=POSITION,
            pace="turn",
            deadline="",
            turns=3,
            dice="sealed",
            seed=None,
        )
        facts["games"], facts["keys"] = ledger.games(), sorted(keys)
        facts["early"] = refusal(ledger.advance, "winter")
        facts["unknown"] = refusal(ledger.status, "summer")
        facts["twice"] = refusal(ledger.create_game, "winter", ["usa", "ussr"])

        packet = f"orders winter usa turn 2 key {keys['usa']}\nSell two oil.\nborrow 1bn\nend"
        receipts = [
            ledger.file_orders("winter", packet, check=True),
            ledger.file_orders("winter", packet, request_id="one"),
            ledger.file_orders("winter", packet, request_id="one"),
            ledger.file_orders("winter", "build 3 armies in Russia", power="ussr"),
        ]
        assert all(isinstance(receipt, Receipt) for receipt in receipts)
        facts["receipts"] = [fields(r, "accepted filed game power turn orders") for r in receipts]
        refused = ledger.file_orders("winter", "pass\nfly to the moon", power="ussr")
        facts["refused"] = [refused.accepted, [error.line for error in refused.errors]]

        status = ledger.advance("winter", request_id="two")
        assert isinstance(status, Status)
        facts["status"] = fields(status, "game turn stage turn_limit players waiting_for filed")

        state = ledger.state("winter", at="2.3")
        assert isinstance(state, State)
        facts["state"] = {
            "playing": state.playing(),
            "oil": [state.price("oil"), state.stock("usa", "oil")],
            "money": [state.cash("usa"), state.debt("usa"), state.tech("usa")],
            "territories": state.territories("usa"),
            "Alaska": [state.occupants("Alaska"), state.pieces("Alaska", "usa")],
        }
        facts["position"] = ledger.position("winter", at=2, viewer="ussr")

        events = list(ledger.history("winter", 2, "public", since="start", voided=False))
        assert all(isinstance(e, Event) and describe(e, state.rules) for e in events)
        facts["built"] = [fields(e, "type turn stage power") for e in events if "Built" in e.type]
        facts["careers"] = list(careers(ledger, "winter"))

        facts["winners"] = ledger.advance("winter", force=True).ending.winners
        facts["worth"] = {p: v.total for p, v in valuations(ledger, "winter").powers.items()}
    print(json.dumps(facts, indent=1))


if __name__ == "__main__":
    main(sys.argv[1])
