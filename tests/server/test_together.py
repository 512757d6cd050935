"""Shared commits serve everyone, once each."""

from concurrent.futures import ThreadPoolExecutor

from alienminds.store import together


def test_everyone_in_a_crowd_gets_their_own_result(sqlite, monkeypatch):
    monkeypatch.setattr(together, "BUSY_PACE_SECONDS", 0)
    monkeypatch.setattr(together, "MOST_IN_A_COMMIT", 3)
    written = []

    def double(_, items):
        written.extend(items.values())
        return {key: 2 * item for key, item in items.items()}

    commits = together.SharedCommits(double)
    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(lambda n: commits.write(sqlite, str(n % 5), n), range(600)))
    assert (results, sorted(written)) == (list(range(0, 1200, 2)), list(range(600)))
