"""Group commit: writes that arrive while a commit is under way share the next one.

Most of a commit's time is spent waiting for the disk, and that wait is the same for one write as for many. Each
request therefore puts its write in a queue. Whichever thread finds no commit under way commits what is queued, and the
other threads wait for their results.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Lock
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from .database import Database
from .faults import is_storage_fault

MOST_IN_A_COMMIT = 64
BUSY_PACE_SECONDS = 0.01
"""While different people are writing, commits start at least this far apart, so that several writes gather for each.
One person who writes alone is not delayed, because nobody would join them.
"""

type Work[Item, Result] = Callable[[Connection, dict[str, Item]], dict[str, Result | Exception]]


class GroupCommit[Item, Result]:
    """`work` takes a group of items by key, and gives a result or an exception for each.

    If `work` raises, the transaction is rolled back and each half of the group is tried again, so that only the item
    at fault fails in the end.
    """

    def __init__(self, work: Work[Item, Result]) -> None:
        self._work = work
        self._queues: WeakKeyDictionary[Database, _WriteQueue[Item, Result]] = WeakKeyDictionary()

    def write(self, database: Database, key: str, item: Item) -> Result:
        """Return the item's result once its commit is on disk, so that the caller can safely acknowledge it."""
        queue = self._queues.get(database) or self._queues.setdefault(database, _WriteQueue(self._work))
        return queue.write(database, key, item)

    def write_all(self, connection: Connection, items: dict[str, Item]) -> list[Result]:
        """Write in the caller's transaction, as it already has a whole group. The first exception is raised."""
        results, given = self._work(connection, items), []
        for key in items:
            if isinstance(result := results[key], Exception):
                raise result
            given.append(result)
        return given


class _WriteQueue[Item, Result]:
    """The writes that are waiting for one database."""

    def __init__(self, work: Work[Item, Result]) -> None:
        self._work = work
        self._waiting: SimpleQueue[tuple[str, Item, Future[Result]]] = SimpleQueue()
        self._committing = Lock()
        self._last_start = 0.0
        self._last_keys: set[str] = set()
        self._writer = ThreadPoolExecutor(1)

    def write(self, database: Database, key: str, item: Item) -> Result:
        future: Future[Result] = Future()
        self._waiting.put((key, item, future))
        # The request's own thread commits if it can, which spares a quiet server a switch of threads. Writes that
        # arrive meanwhile cannot take the lock, so this thread must see that they are committed too. It leaves them to
        # the background thread, so that its own reply is not delayed.
        if self._commit_if_idle(database, pace=self._last_keys != {key}) and not self._waiting.empty():
            self._writer.submit(self._commit_the_rest, database)
        return future.result()

    def _commit_the_rest(self, database: Database) -> None:
        while not self._waiting.empty() and self._commit_if_idle(database, pace=True):
            pass

    def _commit_if_idle(self, database: Database, pace: bool) -> bool:
        """Make one commit and return True, or return False at once if another thread is committing."""
        if not self._committing.acquire(blocking=False):
            return False
        try:
            if not self._waiting.empty():
                if pace:
                    time.sleep(max(0, self._last_start + BUSY_PACE_SECONDS - time.monotonic()))
                self._last_start = time.monotonic()
                self._commit(database)
        finally:
            self._committing.release()
        return True

    def _commit(self, database: Database) -> None:
        items, futures = {}, {}
        for _ in range(min(self._waiting.qsize(), MOST_IN_A_COMMIT)):
            key, item, future = self._waiting.get()
            if key in items:  # A second write for one key must see what the first stored, so it waits a commit.
                self._waiting.put((key, item, future))
            else:
                items[key], futures[key] = item, future
        self._last_keys = set(items)
        results = self._results(database, items)
        for key, future in futures.items():
            if isinstance(result := results[key], Exception):
                future.set_exception(result)
            else:
                future.set_result(result)

    def _results(self, database: Database, items: dict[str, Item]) -> dict[str, Result | Exception]:
        try:
            with database.write() as connection:
                return self._work(connection, items)
        except Exception as error:
            # If the database itself has failed, splitting the group would only repeat the wait for it.
            if len(items) == 1 or is_storage_fault(error):
                return dict.fromkeys(items, error)
        pairs, half = list(items.items()), len(items) // 2
        return self._results(database, dict(pairs[:half])) | self._results(database, dict(pairs[half:]))
