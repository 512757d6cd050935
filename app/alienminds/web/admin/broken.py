"""The page of a study that this server cannot open. People can still be erased from it, and it can be deleted."""

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from ...reporting.dashboard.roster import PAGE, stored_people
from ...store.studies import CannotOpen
from ..context import database, study_named
from .shared import page_number


def broken_page(error: CannotOpen, slug: str) -> ResponseReturnValue:
    study, page = study_named(slug), page_number()
    with database().read() as connection:
        rows = stored_people(connection, study, request.args.get("q", ""), page) if g.account.is_admin else []
    values = {"slug": study.slug, "reason": str(error), "rows": rows[:PAGE], "page": page, "more": len(rows) > PAGE}
    return render_template("admin/broken.html", **values), error.status
