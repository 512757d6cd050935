from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.player import PHONE, launch
from tests.browser.profiles import PATIENCE_MS, KeptProfile, Profile

expect.set_options(timeout=PATIENCE_MS)

NO_PIXELS = "--force-gpu-mem-available-mb=0"
"""Pages are laid out, animated and pressed as usual. Only their pixels, a fifth of the work, are not filled in."""
NO_OPTIMISING = "--js-flags=--no-opt --no-maglev"
"""No page lives long enough to repay the optimising of its scripts."""
ONE_PROCESS_A_PROFILE = "--renderer-process-limit=1"


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    """Its screenshots are blank. A test that takes one opens its page in `drawing_browser`."""
    return launch(playwright, NO_PIXELS, NO_OPTIMISING, ONE_PROCESS_A_PROFILE)


@pytest.fixture
def drawing_browser(playwright):
    with launch(playwright) as launched:
        yield launched


@pytest.fixture
def fork_server(fork_server):
    """Jobs start without their imports. The chores are put off, since each server would soon make a backup.

    Plans are small, since no test here looks at their figures.
    """
    constants = {
        "alienminds.web.upkeep.FIRST_SECONDS": 3600,
        "alienminds.plugins.networks.power.recovery._MOST_LEARNERS": 20,
        "alienminds.plugins.two_choice.power._STUDIES": 2,
    }
    return partial(fork_server, forks_jobs=True, constants=constants)


@pytest.fixture
def server(sqlite, fork_server, request):
    """One worker will do for tests of screens. A module that needs the usual two says so in `WORKERS`."""
    return fork_server(workers=getattr(request.module, "WORKERS", 1))


@pytest.fixture(scope="session")
def problems():
    return []


@pytest.fixture(scope="session")
def kept_profiles(browser, problems):
    return [(options, KeptProfile(browser, problems, **options)) for options in ({}, PHONE)]


@pytest.fixture
def new_page(browser, kept_profiles, problems):
    """Opens a page in an empty profile of its own. A test fails on a script error, or a request to another host."""
    used = []

    def open_page(another_browser=None, **options):
        free = (kept for kind, kept in kept_profiles if kind == options and kept not in used and not another_browser)
        used.append(next(free, None) or Profile(another_browser or browser, problems, **options))
        return used[-1].context.new_page()

    problems.clear()
    open_page.problems = problems
    yield open_page
    for profile in used:
        profile.leave()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()
