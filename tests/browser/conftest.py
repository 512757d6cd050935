from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.player import launch

PATIENCE_MS = 60_000
"""Only a failing test waits this long. Reports run at low priority, so on a busy machine they can be slow to come."""
expect.set_options(timeout=PATIENCE_MS)

NO_PIXELS = "--force-gpu-mem-available-mb=0"
"""Pages are laid out, animated and pressed as usual. Only their pixels, a fifth of the work, are not filled in."""
NO_OPTIMISING = "--js-flags=--no-opt --no-maglev"
"""No page lives long enough to repay the optimising of its scripts."""


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    """Its screenshots are blank. A test that takes one opens its page in `drawing_browser`."""
    return launch(playwright, NO_PIXELS, NO_OPTIMISING)


@pytest.fixture
def drawing_browser(playwright):
    with launch(playwright) as launched:
        yield launched


@pytest.fixture
def fork_server(fork_server):
    """Jobs start without their imports. The chores are put off, since each server would soon make a backup."""
    return partial(fork_server, forks_jobs=True, constants={"alienminds.web.upkeep.FIRST_SECONDS": 3600})


@pytest.fixture
def new_page(browser):
    """Opens a fresh browser profile. A test fails on a script error, or a request to another host.

    The profile asks for reduced motion unless told otherwise, since drawing animations doubles the work.
    """
    contexts, problems = [], []

    def open_page(browser=browser, **options):
        contexts.append(context := browser.new_context(**{"reduced_motion": "reduce"} | options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: problems.append(error.error.message))
        context.on("console", lambda m: "Content Security Policy" in m.text and problems.append(m.text))
        context.on(
            "request", lambda r: r.url.startswith(("http://127.0.0.1:", "https://127.0.0.1:")) or problems.append(r.url)
        )
        return context.new_page()

    open_page.problems = problems
    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()
