"""Whom a yoked participant watches"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("participants", sa.Column("yoked_to", sa.Integer()))
    op.create_index("ix_participants_yoked_to", "participants", ["yoked_to"])
