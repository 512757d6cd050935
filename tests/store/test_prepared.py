"""Prepared statements store and find what SQLAlchemy's own would."""

import pytest
from sqlalchemy import bindparam, select
from sqlalchemy.exc import IntegrityError

from alienminds.collection.enrol import Arrival, enrol
from alienminds.store.prepared import Among, Prepared, insert_rows, listed, update_rows
from alienminds.store.schema import participants, responses
from tests.support.helpers import everything_in, open_study, sql

ANSWERS = [None, True, 7, 0.1, "7", "", "é😀\0\\'\"%s", [], {"comments": "a\0b", "age": None}]
FIND = Prepared(select(responses).where(Among(responses.c.seq, bindparam("seqs"))).order_by(responses.c.seq))


@pytest.fixture
def rows(database):
    open_study(database)
    for _ in range(3):
        enrol(database, "s", Arrival())
    common = {"participant_id": 1, "step": "é'\\", "input": "bot", "received_at": 1798889222.1234567}
    return [
        common | {"seq": seq, "answer": answer, "rt_ms": 1 / seq if seq else None} for seq, answer in enumerate(ANSWERS)
    ]


def test_values_come_back_as_they_went_in(database, rows):
    with database.write() as connection:
        insert_rows(connection, responses, rows)
        assert [row._asdict() for row in FIND.rows(connection, seqs=listed(range(99)))] == rows
        assert [row.seq for row in FIND.rows(connection, seqs=listed([4, 2]))] == [2, 4]
        assert FIND.rows(connection, seqs=listed([])) == []
    assert [row._asdict() for row in everything_in(database)["responses"]] == rows


def test_each_row_gets_its_own_update(database, rows):
    changes = [{"id": 3, "flags": None, "over_quota": True}, {"id": 1, "flags": {"a": "b"}, "over_quota": False}]
    with database.write() as connection:
        update_rows(connection, participants, changes)
    found = sql(database, "SELECT flags IS NULL, over_quota FROM participants ORDER BY id")
    assert found == [(False, False), (True, None), (True, True)]


def test_an_error_is_sqlalchemys_and_undoes_the_transaction(database, rows):
    with pytest.raises(IntegrityError), database.write() as connection:
        insert_rows(connection, responses, rows)
        insert_rows(connection, responses, rows[:1])
    assert everything_in(database)["responses"] == []


def test_postgresql_keeps_frequent_statements_prepared_on_a_direct_connection(postgresql):
    open_study(postgresql)
    for _ in range(8):
        enrol(postgresql, "s", Arrival())
    assert any(
        "INSERT INTO plans" in text for (text,) in sql(postgresql, "SELECT statement FROM pg_prepared_statements")
    )
