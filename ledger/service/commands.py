"""The application service's commands. Each is one transaction, and loads the state once."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledger import bots
from ledger.crypto.keys import Secrets
from ledger.engine.new_game import Dice, GameSetup, Players, validate_setup
from ledger.engine.receipts import Receipt
from ledger.engine.status import Status
from ledger.game.rulebook import Overrides
from ledger.game.state import DEFAULT_ALLOWANCE, Pace
from ledger.service import creation, hosting, keys
from ledger.service.access import identity
from ledger.service.access.identity import Identity
from ledger.service.bot_filing import BotFiler
from ledger.service.clock import absences, beacon_rounds, outages, resolution, timing
from ledger.service.clock.timing import NO_WAITING, Timing
from ledger.service.filing import disputes, submissions
from ledger.service.filing.disputes import Dispute
from ledger.service.filing.submissions import Submission, Submitted
from ledger.service.idempotency import Request
from ledger.service.reading.moments import find_player
from ledger.service.recording import commands as recording
from ledger.service.rulings import proposals
from ledger.service.transactions import Transaction
from ledger.util.errors import LedgerError, NotReady, StoreError


class Ledger(BotFiler):
    """A store of games. Open one with `Ledger.open`."""

    def create_game(
        self,
        name: str,
        players: Players = (),
        *,
        expansions: str | Iterable[str] | None = None,
        rules: Overrides = None,
        position: Mapping[str, Any] | str | Path | None = None,
        pace: Pace = "turn",
        deadline: str = "",
        turns: int = 12,
        dice: Dice = "sealed",
        seed: int | None = None,
        beacon: str | None = None,
        beacon_delay: str = "",
        play_as: str | None = None,
        allowance: int = DEFAULT_ALLOWANCE,
    ) -> dict[str, str]:
        """Start a game, and return each power's key, or only that of `play_as`.

        A `seed` makes its secrets repeatable.
        """
        setup = validate_setup(
            name,
            players,
            now=self.clock(),
            expansions=expansions,
            rules=rules,
            position=position,
            pace=pace,
            deadline=deadline,
            turns=turns,
            dice=dice,
            seeded=seed is not None,
            beacon=beacon_rounds.choose_chain(dice, beacon, beacon_delay),
            play_as=play_as,
            allowance=allowance,
        )
        return self.start_game(setup, Secrets.fresh() if seed is None else Secrets.from_seed(seed))

    def start_game(self, setup: GameSetup, secrets: Secrets) -> dict[str, str]:
        return creation.start_game(self, setup, secrets).keys

    # What a player may do.

    def authenticate(self, game: str, power: str, key: str) -> Identity | None:
        return identity.authenticate(self, game, power, key)

    def submit(self, game: str, packet: Submission, rules: Timing = NO_WAITING) -> Submitted:
        """File a packet and any disputes, or only check them. Every channel comes this way."""
        return submissions.submit(self, game, packet, rules)

    def dispute(self, player: Identity, event: int, text: str) -> bool:
        """Call on the game master about an event. Says whether the dispute is new."""
        return self.raise_dispute(player, event, text).is_new

    def raise_dispute(self, player: Identity, event: int, text: str) -> disputes.Raised:
        """As `dispute`, for a caller that needs the dispute's number."""
        with self.transaction(player.game) as transaction:
            return disputes.raise_dispute(transaction, player.power, Dispute(event, text))

    def suggest(self, game: str, power: str) -> list[bots.Suggestion]:
        """The orders that a bot would give in this power's place, from its view alone."""
        game = self.store.find_game(game)
        view = self.state(game, viewer=power)
        power = find_player(view, power)
        if view.terms.pace == "action":
            raise LedgerError(f"{game} is played at a table, and a bot suggests only packets.")
        return bots.suggest(view.view(power), power, self.store.history(game))

    def vote(self, player: Identity, proposal: int, agrees: bool) -> str:
        """Vote on a playing host's proposal. Returns a sentence on how it now stands."""
        self.wait_for_bots(player.game)  # The vote may close the round.
        with self.transaction(player.game) as transaction:
            return proposals.vote(transaction, player.power, proposal, agrees)

    # What the game master may do.

    def file_orders(
        self,
        game: str,
        text: str,
        *,
        power: str | None = None,
        check: bool = False,
        request_id: str = "",
    ) -> Receipt:
        """File a packet, even a late one, or only check it. Without `power` it needs the key.

        Sent again with its `request_id`, it changes nothing, and gets its first receipt.
        """
        packet = Submission(
            channel="terminal",
            power=power,
            text=text,
            from_game_master=True,
            check=check,
            request_id=request_id,
        )
        return self.submit(game, packet).receipt

    def record(self, game: str, transcript: str, *, request_id: str = "") -> recording.Recording:
        """Play a transcript in a game at the action pace. It is stored whole or not at all."""
        return recording.record(self, game, transcript, request_id)

    def advance(self, game: str, *, force: bool = False, request_id: str = "") -> Status:
        """Resolve the open round, if all have filed or its deadline has passed, or by force.

        With beacon dice, one call locks the round, and a later one plays it. Where the host plays,
        force is only proposed.
        """
        game = self.store.find_game(game)
        request = Request(self.store, game, request_id, "advance")
        if not self.in_transaction:
            self.prepare_to_resolve(game, force=force)
        with self.transaction(game) as transaction:
            status, refusal = request.earlier_result(Status), None
            if status is None:
                # A clock that an outage stops must stay stopped, so a refusal follows the commit.
                refusal = self._try_to_resolve(transaction, force)
                status = transaction.status()
                if not refusal:
                    request.remember(status)
            seats = transaction.state.public.seats
        if refusal:
            raise refusal
        if any(power in seats and seats[power].has_bot for power in status.waiting_for):
            with suppress(StoreError):  # The round is stored, so the command has not failed.
                if (now := self.status(game)).round == status.round:
                    request.remember(status := now)
        return status

    def prepare_to_resolve(self, game: str, *, force: bool) -> None:
        """The slow part of `advance`, which no transaction may hold."""
        beacon_rounds.fetch(self, game, forcing=force)
        self.wait_for_bots(game)

    def _try_to_resolve(self, transaction: Transaction, force: bool) -> NotReady | None:
        absences.hand_back(transaction)
        if not force or transaction.state.terms.host:
            timing.lapse_hold(transaction)
            outages.adjust_clock(transaction)
        try:
            if force and hosting.force_needs_votes(transaction):
                proposals.propose_force(transaction)
            else:
                resolution.resolve(transaction, force=force)
        except NotReady as refusal:
            return refusal
        return None

    def extend(self, game: str, by: str, reason: str = "") -> Status:
        with self.transaction(game) as transaction:
            hosting.check_extension(transaction, by)
            timing.extend(transaction, by, reason)
            return transaction.status()

    def pause(self, game: str, reason: str = "") -> Status:
        with self.transaction(game) as transaction:
            timing.pause(transaction, reason)
            return transaction.status()

    def resume(self, game: str, reason: str = "") -> Status:
        with self.transaction(game) as transaction:
            outages.check_resuming(transaction)
            timing.resume(transaction, reason)
            return transaction.status()

    def reissue_key(self, game: str, power: str, address: str | None = None) -> tuple[str, str]:
        """Give a player a new key, and perhaps a new address. Returns the power and the key.

        A host who plays gets an empty key for any seat but their own.
        """
        with self.transaction(game) as transaction:
            return keys.reissue(transaction, power, address)

    def unseal(self, game: str, reason: str) -> Status:
        """Let a host who plays see every power's secrets. It is a public event."""
        with self.transaction(game) as transaction:
            hosting.unseal(transaction, reason)
            return transaction.status()

    def receipt_for_host(self, receipt: Receipt) -> Receipt:
        """What may be printed of a receipt that is going to its player."""
        return hosting.redacted(self, receipt)

    def change_relay(self, game: str, url: str) -> None:
        """Fetch a game's beacon from another relay from now on."""
        beacon_rounds.change_relay(self, self.store.find_game(game), url)
