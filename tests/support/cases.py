"""For a test that takes `database`, and whose cases all run the same SQL."""

import pytest


def first_on_both_databases(names, cases):
    """As `pytest.mark.parametrize`. Every case runs on SQLite, and the first on PostgreSQL too."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    variants = [*(("sqlite", *row) for row in rows), ("postgresql", *rows[0])]
    return pytest.mark.parametrize(f"database,{names}", variants, indirect=["database"])
