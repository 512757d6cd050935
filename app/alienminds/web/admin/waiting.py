"""Progress for the browser. It names its slow request in a header, and asks any worker how far that one is."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from flask import Blueprint, Response, request

from ...errors import Conflict, Refusal
from ...progress import noted_in
from ...store.home import home
from .apart import run_apart

Result = TypeVar("Result")

routes = Blueprint("waiting", __name__)


def _note(key: str) -> Path:
    if not re.fullmatch("[0-9a-f]{32}", key):
        raise Refusal("A progress key has 32 hexadecimal digits.")
    return home() / f".unfinished-{key}" / "stage.json"


def run_watched(work: Callable[[], Result]) -> Result:
    """As `run_apart`, for a request that may have asked for progress."""
    if (key := request.headers.get("X-Progress")) is None:
        return run_apart(work)
    try:
        (note := _note(key)).parent.mkdir()
    except FileExistsError:
        raise Conflict("That progress key is in use.") from None
    try:
        return run_apart(noted_in, note, work)
    finally:
        shutil.rmtree(note.parent)


def comes_later() -> bool:
    """Whether to send a page without its slow part, which the page's script then fetches."""
    return "later" in request.args


@routes.get("/progress")
def progress() -> Response:
    try:
        return Response(_note(request.args.get("key", "")).read_bytes(), mimetype="application/json")
    except FileNotFoundError:
        return Response("null", mimetype="application/json")
