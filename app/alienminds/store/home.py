"""What the environment says of storage: the data folder, the database, the secret key and where backups are copied."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from ..errors import Refusal

MIN_SECRET_LENGTH = 16
_SQLITE_FILE = "alienminds.sqlite3"


def _folder() -> Path:
    return Path(os.environ.get("ALIENMINDS_HOME") or user_data_path("alienminds")).expanduser().resolve()


def home() -> Path:
    """The data folder, which is made if it is missing."""
    (folder := _folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def database_url() -> str:
    return os.environ.get("ALIENMINDS_DATABASE_URL") or _platforms_database() or f"sqlite:///{_folder() / _SQLITE_FILE}"


def _platforms_database() -> str | None:
    """Hosting platforms set both variables. Elsewhere DATABASE_URL is likely to belong to another program."""
    is_offered = os.environ.get("PORT") and not (_folder() / _SQLITE_FILE).exists()
    return os.environ.get("DATABASE_URL") if is_offered else None


def _is_chosen_to_last() -> bool:
    """The Dockerfile names a folder for every operator, so that one counts only if a volume is mounted there."""
    if os.environ.get("ALIENMINDS_NEEDS_VOLUME"):
        folder = home()
        return folder.stat().st_dev != Path(folder.anchor).stat().st_dev
    return bool(os.environ.get("ALIENMINDS_HOME"))


def may_be_temporary() -> str | None:
    """A warning, if what must last is on a hosting platform's own disk, which each deployment empties."""
    if not os.environ.get("PORT") or _is_chosen_to_last():
        return None
    if database_url().startswith("sqlite:"):
        return "This host may empty its disk. Add a PostgreSQL database, or mount a lasting volume at ALIENMINDS_HOME."
    if not os.environ.get("ALIENMINDS_SECRET_KEY"):
        return "This host may empty its disk, and the secret key with it. Set ALIENMINDS_SECRET_KEY."
    return None


def second_backup_folder() -> Path | None:
    given = os.environ.get("ALIENMINDS_BACKUP_FOLDER")
    return Path(given).expanduser() if given else None


def secret_key() -> str:
    secret = os.environ.get("ALIENMINDS_SECRET_KEY") or _kept_secret(home() / "secret_key")
    if len(secret) < MIN_SECRET_LENGTH:
        raise Refusal(f"The secret key is too short to be safe. Give it {MIN_SECRET_LENGTH} characters or more.")
    return secret


def _kept_secret(path: Path) -> str:
    if not path.exists():
        # Linking a finished file into place lets two processes start at once and agree.
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text(encoding="utf-8").strip()
