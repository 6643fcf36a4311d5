"""Writes `build/server.d.ts`, against which `tsc` checks the pages. `npm run lint` runs this."""

import json
from pathlib import Path

from msgspec import inspect

from ledger.engine import choices
from ledger.frontends.web import map_data, order_forms
from ledger.frontends.web.routes import absences, deals, newcomers, orders, teaching
from ledger.frontends.web.routes.club import me, notices, organiser
from ledger.frontends.web.views import (
    explanation,
    lobby,
    master,
    press,
    records,
    seat,
    whatif,
)
from ledger.frontends.web.views.table.lines import LineResult, SentLine
from ledger.service.club import lists, roster
from projections.disputes.effects import Effect
from projections.disputes.record import DisputeRecord
from projections.panels.powers import Standing
from projections.replay.data import Replay
from projections.story import Story

# What the server sends. Each struct within these is declared too, under its own name.
SENT = (
    Replay,
    Standing,
    absences.AbsenceForm,
    choices.Menu,
    deals.DealsData,
    explanation.Explanation,
    lists.AllGames,
    lists.OwnGames,
    me.Me,
    organiser.HandedOut,
    records.Records,
    roster.Member,
    lobby.LobbyData,
    map_data.Board,
    master.MasterData,
    newcomers.InvitationData,
    newcomers.RematchData,
    notices.TargetData,
    order_forms.FormOnMap,
    orders.PreviewOnMap,
    orders.ReceiptAndDraft,
    press.Thread,
    seat.SeatData,
    teaching.Answer,
    teaching.Help,
    whatif.WhatIfData,
    LineResult,
    SentLine,
    Story,
    DisputeRecord,
    Effect,
)
_ALIASES = {"Values": "Record<string, any>", "Amounts": "Record<string, number>"}
_SCALARS = {
    inspect.AnyType: "any",
    inspect.BoolType: "boolean",
    inspect.DateTimeType: "string",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.RawType: "unknown",
    inspect.StrType: "string",
}


class Declarations:
    """TypeScript for the JSON that msgspec makes of some types."""

    def __init__(self) -> None:
        self.types = dict(_ALIASES)
        self._names: dict[type, str] = {}

    def spell(self, kind: inspect.Type) -> str:
        match kind:
            case inspect.StructType():
                return self._names.get(kind.cls) or self._declare(kind)
            case inspect.UnionType():
                return " | ".join(map(self.spell, kind.types))
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, kind.values))
            case inspect.CollectionType():
                return f"Array<{self.spell(kind.item_type)}>"
            case inspect.TupleType():
                return f"[{', '.join(map(self.spell, kind.item_types))}]"
            case inspect.DictType():
                return f"Record<string, {self.spell(kind.value_type)}>"
        return _SCALARS[type(kind)]

    def _declare(self, struct: inspect.StructType) -> str:
        name = struct.cls.__name__
        while name in self._names.values():  # The first struct of a name keeps it.
            name += "_"
        self._names[struct.cls] = name
        omits = struct.cls.__struct_config__.omit_defaults
        keys = (
            f"{field.encode_name}{'?' * (omits and not field.required)}: {self.spell(field.type)}"
            for field in struct.fields
        )
        self.types[name] = f"{{ {'; '.join(keys)} }}"
        return name


if __name__ == "__main__":
    found = Declarations()
    for sent in inspect.multi_type_info(SENT):
        found.spell(sent)
    file = Path(__file__).parents[2] / "build" / "server.d.ts"
    file.parent.mkdir(exist_ok=True)
    lines = (f"export type {name} = {shape};\n" for name, shape in found.types.items())
    file.write_text("".join(lines), encoding="utf-8")
