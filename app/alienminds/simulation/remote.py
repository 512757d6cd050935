"""Bots that use the browser's HTTP interface, one response to a request."""

import re
import time
from urllib.parse import urlencode

import urllib3

from ..collection.enrol import new_token
from ..engine.phase import Player
from ..engine.run import Json, Script
from ..errors import Refusal
from .direct import respond

FIRST_CONTACT_SECONDS = 10
OUTAGE_SECONDS = 300
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?(/[\w.~-]+)*", re.ASCII)


def server_address(url: str, called: str = "") -> str:
    """Without a slash at the end. `called` names the setting in a refusal."""
    if not _ADDRESS.fullmatch(url := url.strip().rstrip("/")):
        what = f"{called}={url}" if called else repr(url)
        raise Refusal(f"{what} is not a server's address. Give one such as https://lab.example.org.")
    return url


class Server:
    """Retries through outages as the browser does, but gives up in the end."""

    def __init__(self, url: str, connections: int) -> None:
        self.url = server_address(url)
        self._pool = urllib3.PoolManager(maxsize=connections, retries=False, timeout=30)
        self._patience = FIRST_CONTACT_SECONDS

    def post(self, path: str, body: Json) -> Json:
        deadline, pause = time.monotonic() + self._patience, 0.05
        while True:
            try:
                reply = self._pool.request("POST", self.url + path, json=body)
                trouble = f"status {reply.status}"
                if reply.status < 500:
                    break
            except urllib3.exceptions.HTTPError as error:
                trouble = type(error).__name__
            if time.monotonic() > deadline:
                raise Refusal(f"{self.url} did not answer for {self._patience} seconds ({trouble}).")
            time.sleep(pause)
            pause = min(2 * pause, 2)
        if reply.headers.get("Content-Type") != "application/json":
            raise Refusal(f"{self.url} does not answer as an alienminds server does ({trouble}).")
        content: Json = reply.json()
        if reply.status != 200:
            raise Refusal(f"The server refused a bot: {content.get('error')}")
        self._patience = OUTAGE_SECONDS
        return content

    def play(self, slug: str, signature: str, script: Script, player: Player) -> None:
        token = new_token()
        self.post(f"/s/{slug}?{urlencode({'pass': signature})}", {"token": token})
        held = self.post(f"/run/{token}/responses", {"responses": []})["steps"]
        while held:
            holds = held[-1]["seq"] + 1
            response = respond(player, script, held.pop(0)).model_dump()
            held += self.post(f"/run/{token}/responses", {"responses": [response], "holds": holds})["steps"]
