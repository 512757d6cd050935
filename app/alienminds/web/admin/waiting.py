"""Jobs that a request waits for, and which stop when it is abandoned.

The browser names its slow request in a header, and asks any worker how far that one is.
"""

import re
import shutil
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from flask import Blueprint, Response, request

from ...errors import Conflict, Refusal
from ...jobs import LONG_JOBS, PAGE_JOBS
from ...progress import note_stage, noted_in
from ...store.files import UNFINISHED
from ...store.home import home

routes = Blueprint("waiting", __name__)


def _note(key: str) -> Path:
    if not re.fullmatch("[0-9a-f]{32}", key):
        raise Refusal("A progress key has 32 hexadecimal digits.")
    return home() / f"{UNFINISHED}{key}" / "stage.json"


def _is_still_connected() -> bool:
    """A browser that cancels or leaves the page hangs up, and a proxy then does the same."""
    if has_hung_up := request.environ.get("waitress.client_disconnected"):
        return not has_hung_up()
    client = request.environ.get("gunicorn.socket")
    if sys.platform == "win32" or not client:
        return True
    try:
        # The plain socket's method, since one with TLS takes no flags.
        return socket.socket.recv(client, 1, socket.MSG_PEEK | socket.MSG_DONTWAIT) != b""
    except BlockingIOError:
        return True
    except OSError:
        return False


def run_for_page[Result](work: Callable[[], Result]) -> Result:
    """What `work` returns, for a page that takes seconds at most but could hold up saves in a web worker."""
    return PAGE_JOBS.run(work, _is_still_connected)


def run_watched[Result](work: Callable[[], Result]) -> Result:
    """What long `work` returns, for a request that may have asked for progress."""
    if (key := request.headers.get("X-Progress")) is None:
        return LONG_JOBS.run(work, _is_still_connected)
    try:
        (note := _note(key)).parent.mkdir()
    except FileExistsError:
        raise Conflict("That progress key is in use.") from None
    try:
        note_stage(note, "Waiting to start")
        return LONG_JOBS.run(partial(noted_in, note, work), _is_still_connected)
    finally:
        shutil.rmtree(note.parent, ignore_errors=True)  # Windows keeps a file that is being read. It is pruned later.


def comes_later() -> bool:
    """Whether to send a page without its slow part, which the page's script then fetches."""
    return "later" in request.args


@routes.get("/progress")
def progress() -> Response:
    try:
        return Response(_note(request.args.get("key", "")).read_bytes(), mimetype="application/json")
    except OSError:
        return Response("null", mimetype="application/json")
