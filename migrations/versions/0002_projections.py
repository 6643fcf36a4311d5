"""The board, officer and Détente projections."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TABLES: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "board_forces": (("area", "owner", "condition", "kind"), {"count": sa.Integer}),
    "board_areas": (("area",), {"controller": sa.Text, "cloud": sa.Text}),
    "board_holdings": (("owner", "book", "item"), {"count": sa.BigInteger}),
    "board_prices": (("resource",), {"price": sa.Integer}),
    "officer_history": (
        ("officer",),
        {
            "power": sa.Text,
            "name": sa.Text,
            "rank": sa.Text,
            "status": sa.Text,
            "offense": sa.Integer,
            "defense": sa.Integer,
            "post": sa.Text,
            "change": sa.Text,
            "cause": sa.Integer,
        },
    ),
    "detente_assets": (
        ("power", "item"),
        {"count": sa.BigInteger, "each": sa.Integer, "value": sa.BigInteger},
    ),
}


def upgrade() -> None:
    op.create_table(
        "projection_checkpoints",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("projection", sa.Text, primary_key=True),
        sa.Column("seq", sa.Integer, nullable=False),
    )
    for name, (keys, values) in _TABLES.items():
        op.create_table(
            name,
            sa.Column("game", sa.Text, primary_key=True),
            sa.Column("seq", sa.Integer, primary_key=True),
            sa.Column("turn", sa.Integer, nullable=False),
            *(sa.Column(key, sa.Text, primary_key=True) for key in keys),
            *(sa.Column(column, kind, nullable=False) for column, kind in values.items()),
        )


def downgrade() -> None:
    for name in (*_TABLES, "projection_checkpoints"):
        op.drop_table(name)
