"""Another game on the terms of one that is over. Each game leads to one rematch of each kind."""

import re
from itertools import count
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ledger.crypto.keys import Secrets
from ledger.engine.new_game import DEFAULT_LEVEL, GameSetup
from ledger.game.presets import CAMPAIGN, PRINTED
from ledger.game.rulebook import load_rules
from ledger.game.state import State
from ledger.service.access import links
from ledger.service.commands import Ledger
from ledger.service.starting import lobbies
from ledger.service.starting.lobbies import LobbyTerms
from ledger.store.office.server_settings import set_setting, setting
from ledger.store.store import Store
from ledger.util.errors import LedgerError

Kind = Literal["solo", "lobby"]
"""One person starts at once against the same bots. Several gather in a lobby again."""
_LONGEST_STEM = 34


class Rematch(Struct, frozen=True):
    """Its tokens are kept as they were issued, so a link that is replaced there stays void here."""

    game: str
    token: str
    """Of whoever opened it."""
    invitation: str = ""


def kind_for(state: State, role: str) -> Kind:
    return "solo" if state.people() == [role] else "lobby"


def may_open(state: State, role: str) -> bool:
    return kind_for(state, role) == "solo" or links.is_host(state.terms, role)


def find(store: Store, game: str, kind: Kind) -> Rematch | None:
    stored = setting(store, f"{kind} after {game}")
    return msgspec.json.decode(stored, type=Rematch) if stored else None


def open_rematch(ledger: Ledger, game: str, role: str) -> Rematch:
    """Asked again, it returns the same one."""
    store, state = ledger.store, ledger.current_state(game)
    if not state.public.ending:
        raise LedgerError(f"{game} is not over yet.")
    if not may_open(state, role):
        raise LedgerError("Only the host can open the next game.")
    kind = kind_for(state, role)
    with store.writing(game):
        if earlier := find(store, game, kind):
            return earlier
        name = _next_name(store, game)
        if kind == "solo":
            ledger.start_game(_solo_setup(name, state), Secrets.fresh())
            rematch = Rematch(name, links.token_for(store, name, role))
        else:
            lobby = lobbies.create(ledger, name, _lobby_terms(store, game, state))
            rematch = Rematch(name, lobby.host_token, lobby.invitation)
        set_setting(store, f"{kind} after {game}", msgspec.json.encode(rematch).decode())
    if kind == "solo":
        ledger.let_bots_follow(name)
    return rematch


def _next_name(store: Store, game: str) -> str:
    stem = re.sub(r"-[0-9]+$", "", game)[:_LONGEST_STEM]
    names = (f"{stem}-{number}" for number in count(2))
    return next(name for name in names if not (store.has_game(name) or lobbies.exists(store, name)))


def _solo_setup(name: str, state: State) -> GameSetup:
    terms, levels = replace(state.terms, seeded=False, parent=""), state.bot_levels()
    if terms.host in levels:
        terms = replace(terms, host="")
    return GameSetup(name, terms, state.rules, dict.fromkeys(terms.players), levels)


def _lobby_terms(store: Store, game: str, state: State) -> LobbyTerms:
    """A lobby takes only a preset, so a game's own changes of rule are not carried over."""
    if lobbies.exists(store, game):
        return lobbies.find(store, game).terms
    terms, expansions = state.terms, state.rules.expansions
    levels = (seat.level for seat in state.public.seats.values() if seat.level)
    return LobbyTerms(
        powers=terms.players,
        rules=PRINTED if state.rules.options == load_rules(expansions).options else CAMPAIGN,
        expansions=", ".join(expansions) or "none",
        turns=terms.turn_limit,
        deadline=terms.deadline,
        pace=terms.pace,
        dice="beacon" if terms.beacon else "sealed",
        bots=next(levels, DEFAULT_LEVEL),
        host_plays=bool(terms.host),
    )
