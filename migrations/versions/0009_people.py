"""People, who sit in many games, and the lists of their games.

One address is one person. A name with no address is a person of its own in each game.
"""

import json
import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_NO = sa.false()


def upgrade() -> None:
    people = op.create_table(
        "people",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("folded", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("name_confirmed", sa.Boolean, nullable=False, server_default=_NO),
        sa.Column("address_confirmed", sa.Boolean, nullable=False, server_default=_NO),
        sa.Column("link_shown", sa.Boolean, nullable=False, server_default=_NO),
        sa.Column("token", sa.Text),
    )
    op.create_index("people_by_token", "people", ["token"], unique=True)
    op.create_index("people_by_name", "people", ["folded"])
    op.create_table(
        "former_players",
        sa.Column("game", sa.Text, sa.ForeignKey("games.name"), primary_key=True),
        sa.Column("power", sa.Text, primary_key=True),
        sa.Column("until", sa.Integer, primary_key=True),
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id")),
    )
    op.create_table(
        "lobby_members",
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id"), primary_key=True),
        sa.Column("lobby", sa.Text, sa.ForeignKey("web_lobbies.folded"), primary_key=True),
        sa.Column("claimed", sa.Boolean, nullable=False, server_default=_NO),
    )
    op.create_table(
        "game_listings",
        sa.Column("game", sa.Text, sa.ForeignKey("games.name"), primary_key=True),
        sa.Column("urgency", sa.BigInteger, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_index("game_listings_by_urgency", "game_listings", ["urgency", "game"])
    op.execute("INSERT INTO game_listings SELECT name, 0, '' FROM games")
    op.add_column(
        "web_lobbies", sa.Column("is_open", sa.Boolean, nullable=False, server_default=_NO)
    )
    op.create_index("web_lobbies_open", "web_lobbies", ["is_open", "folded"])

    seats = _rows("SELECT game, power, address, name FROM seats ORDER BY game, power")
    with op.batch_alter_table("seats") as table:
        table.drop_column("name")
        table.add_column(sa.Column("person", sa.Integer))
        table.add_column(sa.Column("claimed", sa.Boolean, nullable=False, server_default=_NO))
        table.add_column(sa.Column("barred", sa.Boolean, nullable=False, server_default=_NO))
        table.add_column(sa.Column("urgency", sa.BigInteger, nullable=False, server_default="0"))
        table.add_column(sa.Column("unread", sa.Integer, nullable=False, server_default="0"))
        table.create_foreign_key("seats_person", "people", ["person"], ["id"])
    op.create_index("seats_by_person", "seats", ["person", "urgency", "game", "power"])

    found = _People(people)
    lobbies = {
        key: json.loads(bytes(data)) for key, data in _rows("SELECT folded, data FROM web_lobbies")
    }
    for game, power, address, name in seats:
        _seat(found, lobbies.get(game.casefold(), {}), game, power, address or "", name or "")
    for folded, lobby in lobbies.items():
        _convert_lobby(found, folded, lobby)


def _rows(sql: str, **values: object) -> list[Any]:
    return list(op.get_bind().execute(sa.text(sql), values))


def _run(sql: str, **values: object) -> None:
    op.get_bind().execute(sa.text(sql), values)


class _People:
    def __init__(self, table: sa.Table) -> None:
        self._table, self._count = table, 0
        self._by_address: dict[str, int] = {}

    def add(self, name: str, address: str, *, confirmed: bool) -> int:
        self._count += 1
        row = {"id": self._count, "name": name, "folded": name.casefold(), "address": address}
        more = {"address_confirmed": confirmed, "token": secrets.token_hex(20)}
        op.get_bind().execute(self._table.insert(), row | more)
        return self._count

    def of(self, name: str, address: str) -> int | None:
        if not address:
            return self.add(name, "", confirmed=False) if name else None
        if (person := self._by_address.get(address.lower())) is None:
            person = self._by_address[address.lower()] = self.add(name, address, confirmed=True)
        naming = "UPDATE people SET name = :name, folded = :folded WHERE id = :id AND name = ''"
        _run(naming, name=name, folded=name.casefold(), id=person)
        return person


def _events(game: str, kind: str) -> list[Any]:
    query = "SELECT data FROM events WHERE game = :game AND type = :kind ORDER BY seq"
    try:
        return [json.loads(bytes(data)) for (data,) in _rows(query, game=game, kind=kind)]
    except ValueError:  # A damaged game must not keep the others shut.
        return []


def _seat(
    people: _People, lobby: dict[str, Any], game: str, power: str, address: str, name: str
) -> None:
    drawn = [seat for created in _events(game, "GameCreated") for seat in created.get("draw", [])]
    entries = [*lobby.get("members", []), *drawn]
    first: dict[str, Any] = next((entry for entry in entries if entry.get("power") == power), {})
    for replaced in _events(game, "PlayerReplaced"):
        if replaced.get("power") == power:
            former = people.of(first.get("name", ""), first.get("address", ""))
            sql = "INSERT INTO former_players VALUES (:game, :power, :until, :person)"
            _run(sql, game=game, power=power, until=replaced["seq"], person=former)
            first = {}
    person = people.of(name or first.get("name", ""), address)
    sql = "UPDATE seats SET person = :person WHERE game = :game AND power = :power"
    _run(sql, person=person, game=game, power=power)


def _convert_lobby(people: _People, folded: str, lobby: dict[str, Any]) -> None:
    """A member's name moves to their person. Once the game has begun, its seats know the rest."""
    is_open = not lobby.get("started")
    for member in lobby["members"]:
        name = member.pop("name")
        if is_open:
            member["person"] = person = people.add(name, member["address"], confirmed=False)
            sql = "INSERT INTO lobby_members (person, lobby) VALUES (:person, :lobby)"
            _run(sql, person=person, lobby=folded)
        else:
            member["address"] = ""
    sql = "UPDATE web_lobbies SET data = :data, is_open = :is_open WHERE folded = :folded"
    _run(sql, data=json.dumps(lobby).encode(), is_open=is_open, folded=folded)


def downgrade() -> None:
    op.drop_index("seats_by_person")
    with op.batch_alter_table("seats") as table:
        table.drop_constraint("seats_person", type_="foreignkey")
        for column in ("person", "claimed", "barred", "urgency", "unread"):
            table.drop_column(column)
        table.add_column(sa.Column("name", sa.Text))
    op.drop_index("web_lobbies_open")
    op.drop_column("web_lobbies", "is_open")
    for name in ("game_listings", "lobby_members", "former_players", "people"):
        op.drop_table(name)
