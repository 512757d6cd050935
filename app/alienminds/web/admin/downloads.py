"""Downloads, by login and by API token."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from flask import Blueprint, Response, abort, request

from ...collection.accounts import Account, account_for_api_token
from ...collection.audit import log_export
from ...errors import Forbidden, NotFound, Refusal
from ...reporting.exports.downloads import DOWNLOADS, write_download
from ...reporting.exports.psychds import data_file
from ...store.data_kinds import DATA_KINDS
from ...store.files import DOWNLOADING
from ...store.home import home
from ..context import database, study_named
from .access import me
from .shared import as_download, chosen_data, study_page
from .waiting import run_watched

routes = Blueprint("downloads", __name__, url_prefix="/studies/<slug>/data")
api = Blueprint("api", __name__, url_prefix="/api")


@routes.get("")
def index(slug: str) -> str:
    study = study_named(slug)
    data, counts = chosen_data(study)
    table = "trials" if "trials" in study.settings.base.columns else "blocks"
    return study_page(
        "downloads",
        study,
        data=data,
        counts=counts,
        downloads=DOWNLOADS,
        table_file=data_file(study.slug, table),
        table=table,
    )


@routes.get("/<name>")
def download(slug: str, name: str) -> Response:
    return _send(me(), me().name, slug, name)


@api.get("/studies/<slug>/<name>")
def download_by_token(slug: str, name: str) -> Response:
    given = request.authorization
    if not (account := account_for_api_token(database(), given.token or "") if given else None):
        abort(401, "Send a valid API token, in the header Authorization: Bearer TOKEN.")
    return _send(account, f"{account.name} (API)", slug, name)


def _send(account: Account, who: str, slug: str, name: str) -> Response:
    study, data = study_named(slug), request.args.get("data", "real")
    if name not in DOWNLOADS:
        raise NotFound(f"Choose from {', '.join(DOWNLOADS)}.")
    if data not in DATA_KINDS:
        raise Refusal(f"data must be one of {', '.join(DATA_KINDS)}.")
    if DOWNLOADS[name].private and not account.is_admin:
        raise Forbidden("Only an admin can download recruiter IDs and free text.")
    with TemporaryDirectory(dir=home(), prefix=DOWNLOADING) as folder:
        path = Path(folder, name)
        run_watched(partial(write_download, database().url, study.slug, data, name, path))
        log_export(database(), who, study.slug, f"{name} of {data} data")
        # The system removes this copy when it is closed, however the reply ends. Windows would keep the open original.
        with path.open("rb") as written:
            shutil.copyfileobj(written, copy := TemporaryFile(dir=home()))  # noqa: SIM115 (the reply closes it)
    size = copy.tell()
    copy.seek(0)
    response = as_download(copy, f"{study.slug}-{data}-{name}")
    response.content_length = size
    return response
