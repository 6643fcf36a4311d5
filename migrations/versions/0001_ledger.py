"""The events, their snapshots, and the office's tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_REFUSAL = "'events are never changed or removed'"
_REFUSE = f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
_TRIGGERS = {
    "sqlite": [
        f"CREATE TRIGGER events_no_update BEFORE UPDATE ON events {_REFUSE}",
        f"CREATE TRIGGER events_no_delete BEFORE DELETE ON events {_REFUSE}",
        # INSERT OR REPLACE removes the old row without firing the delete trigger.
        "CREATE TRIGGER events_no_replace BEFORE INSERT ON events"
        " WHEN EXISTS (SELECT 1 FROM events WHERE game = NEW.game AND seq = NEW.seq)"
        f" OR EXISTS (SELECT 1 FROM events WHERE id = NEW.id) {_REFUSE}",
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION events_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
        f" RAISE EXCEPTION {_REFUSAL} USING ERRCODE = 'integrity_constraint_violation'; END $$",
        "CREATE TRIGGER events_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events"
        " FOR EACH STATEMENT EXECUTE FUNCTION events_refuse()",
    ],
}


def upgrade() -> None:
    _create_ledger()
    _create_office()


def _create_ledger() -> None:
    op.create_table(
        "events",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("stage", sa.Integer, nullable=False),
        sa.Column("audience", sa.Text),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.Column("salt", sa.LargeBinary),
        sa.Column("head", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("game", "seq", name="events_in_order"),
    )
    op.create_index("events_by_type", "events", ["game", "type", "turn", "stage", "seq"])
    for statement in _TRIGGERS[op.get_bind().dialect.name]:
        op.execute(statement)
    op.create_table(
        "snapshots",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )


def _create_office() -> None:
    op.create_table(
        "games",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("folded", sa.Text, nullable=False),
        sa.Column("secret", sa.LargeBinary),
        sa.Column("private_key", sa.LargeBinary),
        sa.Column("mailed", sa.Integer, nullable=False, server_default="0"),
        sa.Column("checkpoint", sa.Text),
        sa.UniqueConstraint("folded", name="games_by_folded_name"),
    )
    op.create_table(
        "seats",
        sa.Column("game", sa.Text, sa.ForeignKey("games.name"), primary_key=True),
        sa.Column("power", sa.Text, primary_key=True),
        sa.Column("address", sa.Text),
        sa.Column("key_version", sa.Integer, nullable=False, server_default="0"),
    )
    op.create_table(
        "commands",
        sa.Column("game", sa.Text, sa.ForeignKey("games.name"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("result", sa.LargeBinary),
    )
