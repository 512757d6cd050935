"""The first admin, invitations, passwords, and who may use which route."""

import re
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from html import unescape
from itertools import islice
from threading import Event

import pytest

from alienminds.collection import signing_in
from alienminds.collection.accounts import create_first_admin
from alienminds.collection.audit import log_alone
from alienminds.errors import Forbidden
from alienminds.store.database import Database
from alienminds.store.faults import StorageFault
from alienminds.store.revisions import upgrade
from alienminds.web.context import link_key
from tests.collection.test_admission import PID, PROLIFIC, SONA_URL
from tests.support.dashboard import signed_in
from tests.support.helpers import PASSWORD, everything_in, open_study, sql
from tests.support.visitor import Visitor

OPEN_TO_ALL = {"admin.access.login", "admin.access.setup", "admin.access.join"}
READERS_MAY_POST = {
    "admin.analysis.analyze",
    "admin.access.logout",
    "admin.task_additions.read",
    *(f"admin.accounts.{n}" for n in ("change_password", "create_token", "revoke_token")),
}
EXAMPLE = {"slug": "s", "name": "private.json", "state": "closed", "outcome": "paid"}


def is_in(client):
    return client.get("/admin/").status_code == 200


def link_in(reply):
    return re.search(r"/admin/join/[\w-]+", reply.text)[0]


def guarded_routes(app):
    urls = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(("/admin", "/api")) and rule.endpoint not in OPEN_TO_ALL:
            for method in rule.methods & {"GET", "POST"}:
                yield (rule.endpoint, method, urls.build(rule.endpoint, {a: EXAMPLE.get(a, 1) for a in rule.arguments}))


def test_strangers_get_nowhere_and_read_only_accounts_change_nothing(app, client, reader, database):
    open_study(database)
    Visitor(app).play()
    before, routes = everything_in(database), list(guarded_routes(app))
    assert len(routes) > 35
    for endpoint, method, url in routes:
        reply = client.open(url, method=method)
        assert reply.status_code == 401 or reply.location == "/admin/login", url
        if (method == "POST" and endpoint not in READERS_MAY_POST) or re.search("payments|private|accounts", url):
            assert reader.open(url, method=method).status_code in (401, 403), url
    assert everything_in(database) == before


def test_a_form_from_another_site_is_refused(app, admin):
    app.config["WTF_CSRF_ENABLED"] = True
    assert {admin.post(url).status_code for _, method, url in guarded_routes(app) if method == "POST"} == {400}


def test_the_setup_link_works_once(app, client):
    link, form = f"/admin/setup/{link_key(app.secret_key, 'setup')}", {"name": "Owner", "password": PASSWORD}
    assert client.post(f"/admin/setup/{link_key(app.secret_key, 'try')}", data=form).status_code == 404
    assert "10 to 200 characters" in client.post(link, data=form | {"password": "short"}).text
    assert client.post(link, data=form).status_code == 302
    assert is_in(client)
    assert app.test_client().post(link, data=form | {"name": "second"}).status_code == 404


def test_an_invitation_works_once_and_expires(app, admin, client, database):
    link, late = (link_in(admin.post("/admin/accounts/invite", data={"role": "reader"})) for _ in range(2))
    assert "name is taken" in client.post(link, data={"name": "OWNER", "password": PASSWORD}).text
    client.post(link, data={"name": "new", "password": PASSWORD})
    assert (is_in(client), client.get("/admin/accounts").status_code) == (True, 403)
    assert [client.get(url).status_code for url in (link, late)] == [404, 200]
    sql(database, "UPDATE invitations SET expires_at = expires_at - 4 * 86400")
    assert client.get(late).status_code == 404


def test_a_new_password_or_removal_ends_sessions(admin, reader, client):
    client.post(
        link_in(admin.post("/admin/accounts/invite", data={"reset": "viewer"})), data={"password": "another long one"}
    )
    assert (is_in(client), is_in(reader)) == (True, False)
    assert reader.post("/admin/login", data={"name": "viewer", "password": PASSWORD}).status_code == 403
    reader.post("/admin/login", data={"name": "viewer", "password": "another long one"})
    reader.post("/admin/account/password", data={"old": "another long one", "password": PASSWORD})
    assert (is_in(client), is_in(reader)) == (False, True)
    admin.post("/admin/accounts/role", data={"name": "viewer", "role": ""})
    assert not is_in(reader)
    assert (
        "only admin"
        in admin.post("/admin/accounts/role", data={"name": "owner", "role": ""}, follow_redirects=True).text
    )


@pytest.mark.parametrize("quick_signing_in", ["is off"])
def test_a_password_has_a_slow_hash_and_a_wrong_one_a_pause(sqlite, quick_signing_in):
    create_first_admin(sqlite, "owner", PASSWORD)
    ((stored,),) = sql(sqlite, "SELECT password_hash FROM accounts")
    method, cost, *_ = stored.split(":")
    assert (method, int(cost) >= 2**15) == ("scrypt", True)
    started = time.monotonic()
    with pytest.raises(Forbidden):
        signing_in.check_login(sqlite, "owner", "wrong", "a browser")
    assert time.monotonic() - started >= 0.2


def test_guessing_is_throttled(admin, client, database):
    def attempt(password):
        return client.post("/admin/login", data={"name": "owner", "password": password}).status_code

    assert [attempt("wrong") for _ in range(10)] + [attempt(PASSWORD)] == [403] * 10 + [429]
    sql(database, "UPDATE accounts SET last_try_at = last_try_at - 61")
    assert attempt(PASSWORD) == 302


def log_in(client, password=PASSWORD, name="owner"):
    return client.post("/admin/login", data={"name": name, "password": password}).status_code


def new_token(client, label="R"):
    return re.search(r"am_[\w-]+", client.post("/admin/account/tokens", data={"label": label}).text)[0]


def opens(client, token):
    """There is no such study, which only a valid token gets to hear."""
    return client.get("/api/studies/s/dataset.zip", headers={"Authorization": f"Bearer {token}"}).status_code == 404


def copy_of(app, client):
    (copy := app.test_client()).set_cookie("alienminds_session", client.get_cookie("alienminds_session").value)
    assert is_in(copy)
    return copy


def test_a_cookie_is_refused_after_signing_out_and_other_sessions_go_on(app, admin, client):
    log_in(client)
    earlier = copy_of(app, admin)
    log_in(admin)
    later = copy_of(app, admin)
    admin.post("/admin/logout")
    assert [is_in(each) for each in (admin, earlier, later, client)] == [False, False, False, True]


def test_a_session_holds_nothing_about_the_browser_and_expires(admin, monkeypatch):
    with admin.session_transaction() as session:
        assert "_id" not in session
    monkeypatch.setattr(signing_in, "SESSION_DAYS", -1)
    log_in(admin)
    assert not is_in(admin)


def test_a_new_password_ends_the_accounts_tokens_and_the_links_that_it_issued(app, admin, client, database):
    other = signed_in(app, database, "other", "admin")
    tokens = [new_token(each) for each in (admin, other)]
    links = [link_in(each.post("/admin/accounts/invite", data={"role": "admin"})) for each in (admin, other)]
    assert [opens(client, token) for token in tokens] == [True, True]
    client.post(link_in(admin.post("/admin/accounts/invite", data={"reset": "other"})), data={"password": PASSWORD})
    assert [opens(client, token) for token in tokens] == [True, False]
    assert [client.get(link).status_code for link in links] == [200, 404]


def test_an_admin_sees_and_revokes_anyones_tokens_and_links(admin, reader, client):
    own, theirs = new_token(admin, "Own script"), new_token(reader, "Their script")
    link = link_in(admin.post("/admin/accounts/invite", data={"reset": "viewer"}))
    reader.post("/admin/account/tokens/1/revoke")
    assert ("Own script" in reader.get("/admin/account").text, opens(client, own)) == (False, True)
    page = admin.get("/admin/accounts").text
    assert all(words in page for words in ("Own script", "Their script", "Password reset for viewer"))
    for url in re.findall(r'action="([^"]*/revoke[^"]*)"', page):
        assert admin.post(url).location == "/admin/accounts"
    assert (opens(client, own), opens(client, theirs), client.get(link).status_code) == (False, False, 404)


@pytest.mark.parametrize("role", ["reader", ""])
def test_losing_admin_rights_ends_only_ones_own_links_and_says_so(app, admin, client, database, role):
    other = signed_in(app, database, "other", "admin")
    links = [link_in(each.post("/admin/accounts/invite", data={"role": "admin"})) for each in (admin, other)]
    page = admin.post("/admin/accounts/role", data={"name": "other", "role": role}, follow_redirects=True).text
    assert "links that other had issued (1) no longer work" in page
    assert [client.get(f"{link}).").status_code for link in links] == [200, 404]


def test_reloading_makes_no_second_token_or_link(admin, client, database):
    token = new_token(admin)
    assert "already" in admin.post("/admin/account/tokens", data={"label": "R"}, follow_redirects=True).text
    url = re.search(r'action="([^"]*/invite[^"]*)"', admin.get("/admin/accounts").text)[1]
    link = link_in(admin.post(url, data={"role": "reader"}))
    assert "made already" in admin.post(url, data={"role": "reader"}, follow_redirects=True).text
    assert [len(everything_in(database)[table]) for table in ("api_tokens", "invitations")] == [1, 1]
    assert (opens(client, token), client.get(link).status_code) == (True, 200)


def test_the_log_tells_a_read_only_account_nothing_about_pay(admin, reader, database):
    open_study(database)
    for action in [
        "Excluded participant 7, without pay",
        "Excluded participant 8, with pay",
        "Made bonus list 1 (prolific, 2 listed, 4.25 in all)",
        "Exported bonus list 1",
        "Marked list 1 as paid",
        "Discarded list 2",
        "Some kind of entry that a later release adds",
        "Exported dataset.zip of real data",
    ]:
        log_alone(database, "owner", action, "s")
        assert action in admin.get("/admin/log").text
    assert re.findall(r"<td>([^<]*)</td></tr>", reader.get("/admin/log").text) == [
        "Exported dataset.zip of real data",
        "Excluded participant 8",
        "Excluded participant 7",
        "Changed the state from draft to open",
        "Created the study",
    ]


def test_strangers_cannot_lock_out_a_browser_that_signed_in_before(admin, reader, database):
    admin.post("/admin/logout")
    sql(database, "UPDATE accounts SET login_tries = 9")
    assert [log_in(reader, "wrong"), log_in(reader), log_in(admin), log_in(reader)] == [403, 429, 302, 429]
    change = {"old": PASSWORD, "password": PASSWORD}
    assert "is changed" in admin.post("/admin/account/password", data=change, follow_redirects=True).text
    sql(database, "UPDATE known_browsers SET login_tries = 9")
    assert [log_in(admin, "wrong"), log_in(admin)] == [403, 429]


def test_a_flood_of_attempts_holds_few_threads_and_no_known_browser(app, admin, database, monkeypatch):
    let_go, matches = Event(), signing_in.password_matches
    monkeypatch.setattr(
        signing_in, "password_matches", lambda *given: matches(*given) if PASSWORD in given else not let_go.wait(60)
    )
    open_study(database)
    with ThreadPoolExecutor(40) as pool:
        attempts = [pool.submit(log_in, app.test_client(), "wrong", f"nobody{n}") for n in range(40)]
        try:
            assert [attempt.result() for attempt in islice(as_completed(attempts, 30), 24)] == [429] * 24
            assert log_in(admin) == 302
            Visitor(app).answer()
        finally:
            let_go.set()
    assert sum(attempt.result() == 403 for attempt in attempts) == 16


def test_no_page_shows_a_read_only_account_an_id_a_code_a_private_answer_or_pay(app, admin, reader, database):
    study = open_study(database, bonus_per_point="7.77", bonus_cap="900", sona_url=SONA_URL)
    visitor = Visitor(app, f"{PROLIFIC}&who=Carried").play("survey").answer({"comments": "Very personal"})
    code = Visitor(app).play().state["end"]["code"]
    admin.post("/admin/studies/s/payments", data={"source": "prolific", "kind": "approval"})
    admin.post("/admin/studies/s/participants/2/exclude", data={"reason": "Wrote to us", "pay": "no"})
    private = [PID, "61bb00", "Carried", "Very personal", "Wrote to us", code, visitor.url, "/s/s/lab/"]
    private += [study.settings.values()["prolific_code"], "credit_token", "withheld", "without pay", "approval list"]
    seen, waiting = set(), ["/admin/"]
    while waiting:
        seen.add(url := waiting.pop())
        page = reader.get(url).data.decode(errors="replace")  # One link leads to a workbook.
        assert [words for words in private if words in page] == [], url
        links = {unescape(link) for link in re.findall(r'href="(/admin/[^"#]*)', page)}
        waiting += [link for link in links - seen - {*waiting} if not re.search("/report|/plan|/data/", link)]
    assert {"/admin/log", "/admin/studies/s/settings", "/admin/studies/s/participants/2"} <= seen
    assert "participants/1" not in reader.get(f"/admin/studies/s/participants?q={PID}").text


def test_signing_in_needs_no_write(admin, client, database, monkeypatch):
    def refuse(alone=False):
        raise StorageFault("The disk is full.")

    monkeypatch.setattr(database, "write", refuse)
    assert [log_in(client, "wrong"), log_in(client), log_in(admin)] == [403, 302, 302]
    assert (is_in(client), is_in(admin)) == (True, True)


def test_a_link_from_before_the_upgrade_gets_its_issuer_from_the_log(tmp_path):
    earlier = Database(f"sqlite:///{tmp_path / 'earlier.sqlite3'}", migrating=True)
    with earlier.write() as connection:
        upgrade(connection, "0002")
    for at, who in [(1000, "ann"), (1001, "bob")]:
        sql(earlier, "INSERT INTO invitations VALUES (NULL, :who, 'admin', NULL, :at + 259200)", at=at, who=who)
        sql(
            earlier,
            "INSERT INTO audit_log VALUES (NULL, :at + 0.002, :who, 'Issued an invitation', NULL)",
            at=at,
            who=who,
        )
    with earlier.write() as connection:
        upgrade(connection)
    assert sql(earlier, "SELECT digest, issued_by FROM invitations") == [("ann", "ann"), ("bob", "bob")]
    earlier.engine.dispose()
