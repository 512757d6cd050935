"""Heavy work runs in processes of its own, in turn, and stops when nobody wants it."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from alienminds import jobs
from alienminds.errors import Invalid, Refusal, TooMany
from alienminds.studies.settings import parse_settings
from tests.faults.test_durability import until


@pytest.fixture
def forked_jobs():
    """Here jobs are spawned, as a server spawns them."""


def is_running(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_job_runs_in_another_process_that_gives_way_and_passes_on_its_errors():
    run = jobs.JobQueue(1, 1, warm_seconds=60).run
    assert run(os.getpid) == run(os.getpid) != os.getpid()
    assert run(partial(os.nice, 0)) == min(os.nice(0) + 10, 19)
    with pytest.raises(Invalid, match="preset: choose from") as refused:
        run(partial(parse_settings, {"preset": "none"}))
    assert list(refused.value.reasons) == ["preset"]
    with pytest.raises(ZeroDivisionError):
        run(partial(divmod, 1, 0))
    with pytest.raises(Refusal, match="ended without a result"):
        run(partial(signal.raise_signal, signal.SIGKILL))
    assert run(partial(divmod, 7, 2)) == (3, 1)


def test_jobs_wait_their_turn():
    run = jobs.JobQueue(2, 1).run
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(run, [partial(pow, 2, n) for n in range(6)])) == [1, 2, 4, 8, 16, 32]


def test_a_job_is_stopped_at_its_deadline():
    with pytest.raises(Refusal, match="stopped after"):
        jobs.JobQueue(1, 0.001).run(partial(time.sleep, 600))


def test_unwanted_jobs_stop_or_never_start_and_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_WAITING", 1)
    run, asked, wanted = jobs.JobQueue(1, 10, warm_seconds=60).run, set(), {"running", "waiting"}
    process = run(os.getpid)

    def start(name, work):
        job = pool.submit(run, work, lambda: asked.add(name) or name in wanted)
        until(lambda: name in asked)
        return job

    with ThreadPoolExecutor() as pool:
        running = start("running", partial(time.sleep, 600))
        waiting = start("waiting", (tmp_path / "started").touch)
        with pytest.raises(TooMany):
            run(os.getpid)
        for name, job in ("waiting", waiting), ("running", running):
            wanted.remove(name)
            assert isinstance(job.exception(), jobs.Cancelled)
    assert (is_running(process), (tmp_path / "started").exists()) == (False, False)
    assert run(os.getpid) != process
