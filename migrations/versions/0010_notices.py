"""The URLs to which notices go, and the notices that wait to be sent."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_EMPTY = sa.text("''")


def upgrade() -> None:
    op.create_table(
        "notice_targets",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("game", sa.Text, sa.ForeignKey("games.name")),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id")),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("trusted", sa.Boolean, nullable=False),
        sa.Column("sent_at", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("failures", sa.Integer, nullable=False, server_default="0"),
        sa.Column("error", sa.Text, nullable=False, server_default=_EMPTY),
        sa.Column("retry_at", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.create_index("notice_targets_by_game", "notice_targets", ["game"])
    op.create_index("notice_targets_by_person", "notice_targets", ["person"])
    op.create_table(
        "notice_outbox",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("power", sa.Text, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("news", sa.Text, nullable=False),
        sa.Column("prompt", sa.Text, nullable=False),
        sa.Column("due_at", sa.BigInteger, nullable=False),
    )
    op.create_index("notice_outbox_by_target", "notice_outbox", ["target"])
    op.add_column("games", sa.Column("noticed", sa.Integer, nullable=False, server_default="0"))
    last = "SELECT COALESCE(MAX(seq), 0) FROM events WHERE events.game = games.name"
    op.execute(f"UPDATE games SET noticed = ({last})")
    op.execute("INSERT INTO schedule SELECT name, 'notices', '', 0 FROM games")


def downgrade() -> None:
    op.execute("DELETE FROM schedule WHERE worker = 'notices'")
    op.drop_column("games", "noticed")
    op.drop_table("notice_outbox")
    op.drop_table("notice_targets")
