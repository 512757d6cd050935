"""What the other browser tests rely on: that their checks can fail, and that nothing is left over from a test."""

import pytest

from tests.browser.player import assert_accessible

PAGE = '<html lang="en"><title>A page</title><main><h1>A page</h1>{}</main>'


def test_an_inaccessible_page_is_noticed(page):
    page.set_content(PAGE.format(""))
    assert_accessible(page)
    for fault, told in [
        ('<p style="color: #ccc">Faint</p>', "color-contrast"),
        ("<button></button>", "button-name"),
        ('<p style="width: 2000px">Wide</p>', "about:blank"),
    ]:
        page.set_content(PAGE.format(fault))
        with pytest.raises(AssertionError, match=told):
            assert_accessible(page)


def test_a_kept_profile_is_left_empty(server, kept_profiles):
    _, profile = kept_profiles[0]
    for _ in range(2):
        (page := profile.context.new_page()).goto(f"{server.url}/healthz")
        assert page.evaluate("[localStorage.length, document.cookie]") == [0, ""]
        page.evaluate("localStorage.left = document.cookie = 'left=1'")
        profile.context.set_offline(True)
        profile.leave()
