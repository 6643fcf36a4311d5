"""The statistics projection."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_TABLES: dict[str, dict[str, Any]] = {
    "stat_standings": {
        "power": sa.Text,
        "playing": sa.Boolean,
        "worth": sa.BigInteger,
        "cash": sa.BigInteger,
        "debt": sa.BigInteger,
        "territories": sa.BigInteger,
        "units": sa.BigInteger,
        "forces_value": sa.BigInteger,
    },
    "stat_prices": {"resource": sa.Text, "price": sa.BigInteger},
    "stat_trades": {
        "power": sa.Text,
        "resource": sa.Text,
        "side": sa.Text,
        "count": sa.BigInteger,
        "price": sa.BigInteger,
        "profit": sa.BigInteger,
    },
    "stat_battles": {
        "role": sa.Text,
        "owner": sa.Text,
        "enemy": sa.Text,
        "area": sa.Text,
        "mode": sa.Text,
        "won": sa.Boolean,
        "destroyed": sa.BigInteger,
        "lost": sa.BigInteger,
        "expected_destroyed": sa.Double,
        "expected_lost": sa.Double,
        "variance": sa.Double,
    },
    "stat_losses": {
        "owner": sa.Text,
        "kind": sa.Text,
        "cause": sa.Text,
        "enemy": sa.Text,
        "count": sa.BigInteger,
        "value": sa.BigInteger,
    },
    "stat_dice": {
        "face": sa.BigInteger,
        "roller": sa.Text,
        "source": sa.Text,
        "count": sa.BigInteger,
    },
    "stat_careers": {
        "officer": sa.Text,
        "power": sa.Text,
        "name": sa.Text,
        "rank": sa.Text,
        "status": sa.Text,
        "deed": sa.Text,
        "detail": sa.Text,
        "offense": sa.BigInteger,
        "defense": sa.BigInteger,
    },
    "stat_missions": {
        "mission": sa.BigInteger,
        "kind": sa.Text,
        "power": sa.Text,
        "target": sa.Text,
        "outcome": sa.Text,
    },
    "stat_fortuna": {
        "card": sa.Text,
        "power": sa.Text,
        "area": sa.Text,
        "paid": sa.BigInteger,
        "units_lost": sa.BigInteger,
        "value_lost": sa.BigInteger,
        "units_disabled": sa.BigInteger,
    },
    "stat_milestones": {"kind": sa.Text, "power": sa.Text, "other": sa.Text, "detail": sa.Text},
    "stat_results": {
        "power": sa.Text,
        "bot": sa.Boolean,
        "won": sa.Boolean,
        "place": sa.BigInteger,
        "worth": sa.BigInteger,
        "ending": sa.Text,
        "expansions": sa.Text,
        "parent": sa.Text,
    },
}
_KEYS: dict[str, tuple[str, ...]] = {
    "stat_standings": ("power",),
    "stat_prices": ("resource",),
    "stat_battles": ("role",),
    "stat_losses": ("owner", "kind"),
    "stat_dice": ("face",),
    "stat_careers": ("officer",),
    "stat_results": ("power",),
}
_NULLABLE = {"stat_standings": ("worth", "cash", "debt"), "stat_careers": ("offense", "defense")}


def upgrade() -> None:
    for name, columns in _TABLES.items():
        keys, nullable = _KEYS.get(name, ()), _NULLABLE.get(name, ())
        op.create_table(
            name,
            sa.Column("game", sa.Text, primary_key=True),
            sa.Column("seq", sa.Integer, primary_key=True),
            sa.Column("turn", sa.Integer, nullable=False),
            *(
                sa.Column(column, kind, primary_key=column in keys, nullable=column in nullable)
                for column, kind in columns.items()
            ),
        )


def downgrade() -> None:
    for name in _TABLES:
        op.drop_table(name)
    op.execute("DELETE FROM projection_checkpoints WHERE projection = 'statistics'")
