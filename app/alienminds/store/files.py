"""The steps that the database and its backups share in handling files safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import portalocker

UNFINISHED, DOWNLOADING = ".unfinished-", "download-"
"""A killed process leaves its drafts behind, and pruning recognises their folders by these prefixes."""


@contextmanager
def file_lock(path: Path) -> Iterator[None]:
    """Wait until no other process holds the lock. It is released even if this process is killed."""
    with path.open("ab", buffering=0) as file:
        while True:
            with suppress(portalocker.AlreadyLocked):  # Windows gives up after ten seconds.
                portalocker.lock(file, portalocker.LOCK_EX)
                break
        try:
            yield
        finally:
            portalocker.unlock(file)


def folder_for_drafts(parent: Path) -> TemporaryDirectory[str]:
    """A draft is made beside its destination, because a file can be replaced in one step only on the same disk."""
    return TemporaryDirectory(dir=parent, prefix=UNFINISHED)


def put_in_place(draft: Path, path: Path) -> None:
    """The draft is on disk before it takes the place of any earlier file."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    with suppress(OSError):  # Windows and some network shares cannot sync a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
