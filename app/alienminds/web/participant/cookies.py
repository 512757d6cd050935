"""The cookies by which a browser finds its runs again. Each holds the tokens of one study, with the latest last."""

import re

from flask import Response, request
from werkzeug.http import dump_cookie

from ...collection.messages import TOKEN_PATTERN
from ...store.studies import Study

MOST_RUNS = 40
"""People can share a browser. This many of them can come back to it, within the size that a cookie can have."""

_SECONDS = 365 * 86_400
_NAME = re.compile(r"alienminds_(?:pending_)?([0-9]{1,9})")
_TOKEN = re.compile(TOKEN_PATTERN)


def _name(study: Study, kind: str) -> str:
    return f"alienminds_{kind}_{study.id}"


def _cookie(name: str, value: str, seconds: int = _SECONDS, httponly: bool = True) -> str:
    path = f"{request.script_root}/s/"
    return dump_cookie(name, value, seconds, path=path, secure=request.is_secure, httponly=httponly, samesite="Lax")


def remembered_runs() -> dict[int, list[str]]:
    """Give the tokens that this browser holds for each study."""
    found: dict[int, list[str]] = {}
    for name in sorted(request.cookies):  # A pending run sorts last.
        if match := _NAME.fullmatch(name):
            found.setdefault(int(match[1]), []).extend(_TOKEN.findall(request.cookies[name]))
    return found


def runs_in_browser(study: Study, source: str) -> list[str]:
    """A lab's one run is kept apart, as it is offered on the lab screen and never forced."""
    if source == "lab":
        return _TOKEN.findall(request.cookies.get(_name(study, "lab"), ""))
    return remembered_runs().get(study.id, [])


def pending_cookie(study: Study, source: str, token: str) -> str:
    """The consent page sets this itself, so that a reload finds the run even if the reply to consent is lost."""
    return _cookie(_name(study, "lab" if source == "lab" else "pending"), token, httponly=False)


def remember_run(response: Response, study: Study, source: str, token: str) -> None:
    if source == "lab":
        response.headers.add("Set-Cookie", _cookie(_name(study, "lab"), token))
        return
    others = [held for held in dict.fromkeys(runs_in_browser(study, source)) if held != token]
    response.headers.add("Set-Cookie", _cookie(f"alienminds_{study.id}", ".".join([*others, token][-MOST_RUNS:])))
    response.headers.add("Set-Cookie", _cookie(_name(study, "pending"), "", seconds=0))
