"""Whether a study is ready to recruit: everything that can be tried before the first participant comes."""

import shutil
import ssl
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import numpy as np
import urllib3

from .collection.services import missing_before_recruiting
from .collection.signed_links import SignedLink
from .errors import Refusal
from .hosts import is_public
from .progress import counting
from .simulation.remote import Server
from .store.database import Database, database_of_a_job
from .store.health import LOW_BYTES, database_warning, require_healthy
from .store.home import home, may_be_temporary, second_backup_folder, secret_key
from .store.kept_backups import add_backup, automatic_backups, keep_backups
from .store.studies import Study, load_study


class Check(NamedTuple):
    title: str
    passed: bool
    finding: str


def check_readiness(database_url: str, slug: str, address: str | None) -> list[Check]:
    """`address` is the server's, as participants will get it. The bot's visit is stored as a preview."""
    with database_of_a_job(database_url) as database:
        study = load_study(database, slug)
        checks: dict[str, Callable[[], str]] = {
            "Public address": partial(_public_address, address),
            "HTTPS": partial(_https, address),
            "Storage": partial(_storage, database),
            "Backup": partial(_backup, database),
            "Consent": partial(_consent, study),
            "Codes": partial(_codes, database, study),
            "A bot’s visit": partial(_visit, study, address),
        }
        return [_outcome(title, check) for title, check in counting("Checking", len(checks), checks.items())]


def _outcome(title: str, check: Callable[[], str]) -> Check:
    """A check says what it found, or refuses with what to mend."""
    try:
        return Check(title, True, check())
    except (Refusal, OSError) as fault:
        return Check(title, False, str(fault))


def _known(address: str | None) -> str:
    if not address:
        raise Refusal("The server’s address is not known. Set ALIENMINDS_URL, or give --url.")
    return address


def _public_address(address: str | None) -> str:
    if not is_public(host := urlsplit(_known(address)).hostname or ""):
        raise Refusal(f"People on the internet cannot reach {host}. That is enough only for a study in your own lab.")
    return f"Links begin with {address}."


def _https(address: str | None) -> str:
    if not _known(address).startswith("https:"):
        raise Refusal(
            "Links begin with http, so answers would travel unencrypted. If a proxy already serves HTTPS, set "
            "ALIENMINDS_URL to its address."
        )
    _require_served(_known(address), "healthz")
    return "The certificate is valid."


def _require_served(address: str, path: str) -> None:
    try:
        reply = urllib3.PoolManager(timeout=15, retries=False).request("GET", f"{address}/{path}")
    except urllib3.exceptions.HTTPError as error:
        if isinstance(cause := error.args[0], ssl.SSLCertVerificationError):
            raise Refusal(f"Browsers would refuse the certificate of {address}: {cause.verify_message}.") from None
        raise Refusal(f"{address} cannot be reached from this server ({type(error).__name__}).") from None
    if reply.status != 200:
        raise Refusal(f"{address} answered with the status {reply.status}.")


def _storage(database: Database) -> str:
    if warning := database_warning(database) or may_be_temporary():
        raise Refusal(warning)
    require_healthy(database)
    if (free := shutil.disk_usage(home()).free) < LOW_BYTES:
        raise Refusal(f"The data folder’s disk has only {free / 1e6:,.0f} MB free.")
    return f"Answers can be stored, and the data folder’s disk has {free / 1e9:,.1f} GB free."


def _backup(database: Database) -> str:
    keep_backups(database, partial(add_backup, database.url, "scheduled"))
    minutes = max(0, time.time() - automatic_backups()[-1].stat().st_mtime) // 60
    second = second_backup_folder()
    copied = f"It is also in {second}." if second else "Set ALIENMINDS_BACKUP_FOLDER to keep copies on another disk."
    return f"The last good backup was made {minutes:.0f} min ago. {copied}"


def _consent(study: Study) -> str:
    if not study.settings.options.has_own_consent:
        raise Refusal("The consent form is still the sample. Replace it with the one that your ethics board approved.")
    return "The study has its own consent form."


def _codes(database: Database, study: Study) -> str:
    if missing := missing_before_recruiting(database, study):
        raise Refusal(" ".join(missing))
    return "Every service that is switched on has what it needs."


def _visit(study: Study, address: str | None) -> str:
    server, started = Server(_known(address), 1), time.monotonic()
    name, condition = next(each for each in study.settings.conditions.items() if not each[1].watches)
    signed = SignedLink(study=study.id, kind="preview", condition=name).sign(secret_key())
    for path in (f"s/{study.slug}?{urlencode({'pass': signed})}", "static/run/main.js"):
        _require_served(server.url, path)
    server.play(study.slug, signed, condition.script, condition.learner("random", {})(np.random.default_rng()))
    return (
        f"A bot went from consent to the end through {server.url} in {time.monotonic() - started:.1f} s, as a preview."
    )
