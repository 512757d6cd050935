"""The deployment guide's configurations of nginx and Caddy, with HTTPS on loopback."""

from functools import partial

import pytest
import urllib3
from playwright.sync_api import expect

from tests.browser.player import QUICK_START, Player, assert_accessible
from tests.browser.test_dashboard import click, create_admin, downloaded
from tests.support import proxies
from tests.support.helpers import open_study, tables_in

PROXIES = {
    "nginx": proxies.nginx,
    "nginx under a sub-path": partial(proxies.nginx, prefix="/minds"),
    "caddy": proxies.caddy,
}


@pytest.fixture(params=PROXIES)
def proxy(request, server, tmp_path):
    with PROXIES[request.param](server, tmp_path) as running:
        yield running


def test_links_and_cookies_are_right_behind_the_proxy(sqlite, server, proxy, new_page):
    public, prefix = proxy.url, proxy.prefix
    open_study(sqlite, blocks=1, trials=1, **QUICK_START)
    server.links["Create the first admin"] = server.links["Create the first admin"].replace(server.url, public)
    create_admin(admin := new_page(ignore_https_errors=True), server)
    click(admin, "s")
    click(admin, "Recruit")
    expect(admin.get_by_role("textbox", name="Link for anyone")).to_have_value(f"{public}/s/s")

    page = new_page(ignore_https_errors=True)
    code = Player(page).consent(link := f"{public}/s/s?survey_code=4242424").play().code()
    page.goto(link)
    assert Player(page).code() == code
    cookies = [(c["path"], c["secure"], c["httpOnly"]) for c in admin.context.cookies() + page.context.cookies()]
    assert sorted(cookies) == [(path, True, True) for path in (prefix or "/", f"{prefix}/admin", f"{prefix}/s/")]
    click(admin, "Data")
    assert len(tables_in(downloaded(admin, "Dataset (zip)"))["trials"]) == 1
    assert "4242424" not in server.output
    assert page.url.rpartition("/")[2] not in server.output

    plain = urllib3.request("GET", f"http://127.0.0.1:{proxy.plain_port}{prefix}/s/s?id=7", redirect=False)
    assert (plain.headers["Location"][:8], plain.headers["Location"].endswith(f"{prefix}/s/s?id=7")) == (
        "https://",
        True,
    )
    stranger = page.request.get(f"{public}/s/s", headers={"SCRIPT_NAME": "/s", "X-Forwarded-Proto": "http"})
    assert f'"{prefix}/static/icon.svg"' in stranger.text()
    server.kill()
    assert page.request.get(link).status == 502
    assert "4242424" not in proxy.log.read_text()


def test_nginx_lets_certbot_renew_and_the_dashboard_checks_the_certificate(sqlite, server, tmp_path, new_page):
    (challenges := tmp_path / ".well-known/acme-challenge").mkdir(parents=True)
    (challenges / "token").write_text("proof")
    open_study(sqlite, blocks=1, trials=1)
    with proxies.nginx(server, tmp_path) as proxy:
        assert (
            urllib3.request("GET", f"http://127.0.0.1:{proxy.plain_port}/.well-known/acme-challenge/token").data
            == b"proof"
        )
        server.links["Create the first admin"] = server.links["Create the first admin"].replace(server.url, proxy.url)
        create_admin(admin := new_page(ignore_https_errors=True), server)
        for name in ("s", "Recruit", "Ready to recruit?", "Check now"):
            click(admin, name)
        expect(admin.locator("#result")).to_contain_text("Not ready: 4 of 7 checks failed.")
        expect(admin.locator("#result")).to_contain_text(f"Browsers would refuse the certificate of {proxy.url}")
        assert_accessible(admin)
