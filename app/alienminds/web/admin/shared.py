"""What the dashboard's routes have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from flask import Response, flash, render_template, request, send_file
from sqlalchemy import Connection

from ...collection.payments import enter_earnings
from ...errors import NotFound, Refusal
from ...reporting.quotas import participant_counts
from ...store.data_kinds import DATA_KINDS
from ...store.database import if_writable
from ...store.studies import Study, read_study
from ..context import database
from .waiting import run_for_page


def chosen_data(study: Study) -> tuple[str, dict[str, int]]:
    """The kind of data to show, and how many participants each kind has. A draft shows what it has."""
    with database().read() as connection:
        counts = participant_counts(connection, study)
    present = [kind for kind in DATA_KINDS if counts.get(kind) and study.state == "draft"]
    data = request.args.get("data", "")
    return data if data in DATA_KINDS else next(iter(present), "real"), counts


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), 1_000_000)


def study_page(name: str, study: Study, /, **values: object) -> str:
    return render_template(f"admin/{name}.html", study=study, **values)


def as_download(file: IO[bytes], name: str) -> Response:
    response = send_file(file, as_attachment=True, download_name=name, conditional=False)
    response.headers["Cache-Control"] = "no-store"
    return response


def read_in_a_job[Result](study: Study, read: Callable[[Connection, Study], Result]) -> Result:
    """For reading that may score visits, which could hold up the saves in a web worker."""
    return run_for_page(partial(read_study, database().url, study.slug, read))


def update_ledger(study: Study, participant: int | None = None) -> None:
    with if_writable("earnings"):
        enter_earnings(database(), study.slug, participant, run_for_page)


@contextmanager
def flashing_outcome(success: str | None = None) -> Iterator[None]:
    """Say on the next page how a change went."""
    try:
        yield
    except NotFound:
        raise
    except Refusal as refusal:
        flash(str(refusal), "error")
    else:
        if success:
            flash(success)
