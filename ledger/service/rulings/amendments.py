"""Rulings that change the rules of a game in progress."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from ledger.game import events as ev
from ledger.game.presets import as_released
from ledger.game.rulebook import (
    amend,
    changed_settings,
    check_depth,
    read_overrides,
    with_campaign_written_out,
)
from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.game.track import markers_on
from ledger.service.rulings.recorder import RulingRecorder
from ledger.util.conversion import merge, nested
from ledger.util.errors import LedgerError

_RULE = "ruling.rules"
_MOST_NAMED = 5
_MOST_CHARACTERS = 10_000  # Reading TOML takes quadratic time on a long key.


def change_rules(recorder: RulingRecorder, words: Sequence[str]) -> None:
    if limited := recorder.limited:
        _check_length(words)
    changes = _read_changes(words)
    recorder.require_no_question()
    rules = amend(recorder.state.rules, changes, limited=limited)
    changed = changed_settings(recorder.state.rules, rules)
    differences = tuple(f"{setting} (was {earlier})" for setting, earlier in changed)
    if not differences:
        raise LedgerError("The game already has these rules.")
    for fault in _conflicts(recorder.state, rules):
        raise LedgerError(f"The position cannot survive this change: {fault}.")
    many = len(differences) > _MOST_NAMED
    what = f"{len(differences)} rules" if many else f"the rules: {'; '.join(differences)}"
    recorder.announce(f"change {what}", _RULE)
    with recorder.checking_position():
        recorder.emit(ev.RulesChanged(differences, rules, markers_on(rules, recorder.state)), _RULE)


def _check_length(words: Sequence[str]) -> None:
    if not _is_json(words) and sum(map(len, words)) > _MOST_CHARACTERS:
        raise LedgerError(f"`set` takes up to {_MOST_CHARACTERS:,} characters. Put more in a file.")


def names_a_file(words: Sequence[str]) -> bool:
    return len(words) == 1 and "=" not in words[0] and not _is_json(words)


def for_keeping(rules: Ruleset, words: Sequence[str]) -> Sequence[str]:
    """The same changes, with no name of a file or of the campaign, since both may change."""
    if not (names_a_file(words) or _may_name_a_preset(words)):
        return words
    _check_length(words)
    return [_as_json(with_campaign_written_out(rules, _read_changes(words)))]


def as_settings(rules: Ruleset, words: Sequence[str]) -> list[str]:
    """The same changes as KEY=VALUE words with no double quotes, for a line of a transcript."""
    changes = with_campaign_written_out(rules, _read_changes(words))
    settings = [f"{key}={_toml(value)}" for key, value in _leaves(changes)]
    if set('"#;') & set("".join(settings)) or _read_changes(settings) != changes:
        raise LedgerError("At a table, each change must be one that KEY=VALUE can give.")
    return settings


def _leaves(changes: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in changes.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{path}{key}.")
        else:
            yield path + key, value


def _toml(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return f"{{{','.join(f'{key!r}={_toml(each)}' for key, each in value.items())}}}"
    return str(value).lower() if isinstance(value, bool) else repr(value)


def from_stored_proposal(words: Sequence[str]) -> list[str]:
    """A ruling's words, with the settings that a preset had when they were proposed."""
    if words[0] != "set" or not _may_name_a_preset(words):
        return list(words)
    return ["set", _as_json(as_released(_read_changes(words[1:])))]


def _may_name_a_preset(words: Sequence[str]) -> bool:
    return any("preset" in word for word in words)


def _as_json(changes: Mapping[str, Any]) -> str:
    return msgspec.json.encode(changes).decode()


def _is_json(words: Sequence[str]) -> bool:
    return len(words) == 1 and words[0].startswith("{")


def _read_changes(words: Sequence[str]) -> dict[str, Any]:
    if names_a_file(words):
        return dict(read_overrides(words[0]))
    if _is_json(words):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(words[0], type=dict[str, Any])
    settings = re.sub(r"\n?=\n?", "=", "\n".join(words)).split("\n")
    changes: dict[str, Any] = {}
    for setting in settings:
        key, equals, written = (part.strip() for part in setting.partition("="))
        if not (key and equals and written):
            raise LedgerError("Write `set KEY=VALUE`, as in `set units.tank.price=300`, or a file.")
        value = nested([part.strip("\"'") for part in key.split(".")], _value(written))
        check_depth(value)
        changes = merge(changes, value)
    return changes


def _value(written: str) -> Any:
    """A TOML value, or else a plain string, since the shell strips a string's quotes."""
    try:
        return tomllib.loads(f"value = {written}")["value"]
    except (ValueError, RecursionError):
        return written


def _conflicts(state: State, rules: Ruleset) -> Iterator[str]:
    yield from _board_conflicts(state, rules)
    public = state.public
    stacks = [here for book in (public.forces, public.disabled) for here in book.values()]
    holdings = [*public.stocks.values(), *(counts for here in stacks for counts in here.values())]
    for kind in (*state.rules.units, *state.rules.weapons):
        withdrawn = state.rules.in_play(kind) and not rules.in_play(kind)
        if withdrawn and any(kind in held for held in holdings):
            yield f"there are {rules.piece(kind).plural} in play"
    hands = [*(private.hand for private in state.private.values()), *public.arsenals.values()]
    for name, card in rules.cards.items():
        held = sum(hand.get(name, 0) for hand in hands)
        if held > card.copies and card.copies < state.rules.cards[name].copies:
            yield f"more {name} cards are held than the deck would have"


def _board_conflicts(state: State, rules: Ruleset) -> Iterator[str]:
    """Posts, standing orders and packets name areas too, so the map may only grow."""
    old, new = state.rules.board, rules.board
    for name, area in old.areas.items():
        if name not in new.areas or new.areas[name].terrain != area.terrain:
            yield f"{name} must stay on the map, with the same terrain"
    for company in sorted(old.companies.keys() - new.companies.keys()):
        yield f"the company {company} must stay"
    for power in state.playing():
        if not set(new.homes(power)) & set(state.territories(power)):
            yield f"{rules.name(power)} would hold no home territory"
